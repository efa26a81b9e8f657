SELECT
    "studioId" AS studio_id,
    "id",
    "clientId" AS client_id,
    "status"::text AS status,
    "url",
    "exerciseId" AS exercise_id,
    "exerciseName" AS exercise_name,
    "createdAt" AT TIME ZONE 'UTC' AS created_at
FROM public."TechniqueVideo"
