-- Two models make one source. With the same types on both sides, PostgreSQL reads only the side it needs.
SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    'TRAINING' AS type,
    CASE status WHEN 'active' THEN 'ACTIVE' ELSE 'OTHER' END AS status,
    file <> '' AS is_file,
    NULL::numeric[] AS daily_kcal,
    workouts_per_week::integer,
    cardio_minutes,
    CASE cardio_per WHEN 'week' THEN 'WEEK' WHEN 'workout' THEN 'WORKOUT' END AS cardio_per,
    cardio_by_day AS cardio_by_label,
    modified AS updated_at
FROM public.gym_trainingplan
UNION ALL
SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    'NUTRITION' AS type,
    CASE status WHEN 'active' THEN 'ACTIVE' ELSE 'OTHER' END AS status,
    file <> '' AS is_file,
    daily_kcal::numeric[],
    NULL::integer AS workouts_per_week,
    NULL::integer AS cardio_minutes,
    NULL::text AS cardio_per,
    NULL::jsonb AS cardio_by_label,
    modified AS updated_at
FROM public.gym_mealplan
