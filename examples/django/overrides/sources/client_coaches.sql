SELECT
    coach.studio_id::text,
    link.member_id::text AS client_id,
    link.coach_id::text,
    link.created AS assigned_at
FROM public.gym_membercoach AS link
JOIN public.gym_coach AS coach ON coach.id = link.coach_id
