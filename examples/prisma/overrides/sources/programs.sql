-- JSON can hold anything, so each value is checked before its cast: one error would fail the studio.
SELECT
    "studioId" AS studio_id,
    "id",
    "clientId" AS client_id,
    "type"::text AS type,
    "status"::text AS status,
    "fileUrl" IS NOT NULL AS is_file,
    CASE WHEN jsonb_typeof("content" -> 'dailyKcal') = 'array' THEN ARRAY(
        SELECT CASE WHEN jsonb_typeof(kcal) = 'number' THEN kcal::numeric END
        FROM jsonb_array_elements("content" -> 'dailyKcal') AS kcal
    ) END AS daily_kcal,
    CASE
        WHEN "content" -> 'workoutsPerWeek' BETWEEN '0' AND '99' THEN ("content" -> 'workoutsPerWeek')::integer
    END AS workouts_per_week,
    CASE
        WHEN jsonb_typeof("content" #> '{cardio,minutes}') = 'number' THEN ("content" #> '{cardio,minutes}')::numeric
    END AS cardio_minutes,
    "content" #>> '{cardio,per}' AS cardio_per,
    "content" #> '{cardio,byLabel}' AS cardio_by_label,
    "updatedAt" AT TIME ZONE 'UTC' AS updated_at
FROM public."Program"
