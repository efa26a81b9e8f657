SELECT
    coach.studio_id::text,
    coach.id::text,
    account.first_name AS name,
    coach.role = 'owner' AS is_owner,
    account.is_active AS active,
    account.date_joined AS created_at
FROM public.gym_coach AS coach
JOIN public.auth_user AS account ON account.id = coach.user_id
