SELECT
    studio_id::text,
    id::text,
    first_name,
    nullif(last_name, '') AS last_name,
    CASE status WHEN 'active' THEN 'ACTIVE' WHEN 'paused' THEN 'FROZEN' ELSE 'OTHER' END AS status,
    coach_id::text,
    nullif(time_zone, '') AS timezone,
    date_of_birth AS birth_date,
    last_seen AS last_seen_at,
    created AS created_at,
    deleted_at
FROM public.gym_member
