SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    calories,
    eaten AS consumed_at
FROM public.gym_meal
