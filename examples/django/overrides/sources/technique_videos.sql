SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    CASE WHEN reviewed THEN 'REVIEWED' ELSE 'PENDING' END AS status,
    url,
    exercise_id::text,
    nullif(exercise_name, '') AS exercise_name,
    created AS created_at
FROM public.gym_video
