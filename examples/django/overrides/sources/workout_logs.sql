SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    nullif(day_label, '') AS label,
    completed AS completed_at
FROM public.gym_workout
