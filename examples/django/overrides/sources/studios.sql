-- Spotter's ids are text. `spotter doctor` prints the expression indexes that these casts need.
SELECT
    id::text,
    name,
    nullif(time_zone, '') AS timezone,
    language AS locale,
    deleted_at
FROM public.gym_studio
