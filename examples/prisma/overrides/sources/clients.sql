SELECT
    "studioId" AS studio_id,
    "id",
    "firstName" AS first_name,
    "lastName" AS last_name,
    "status"::text AS status,
    "coachId" AS coach_id,
    "timezone",
    "birthDate"::date AS birth_date,
    "lastSeenAt" AT TIME ZONE 'UTC' AS last_seen_at,
    "createdAt" AT TIME ZONE 'UTC' AS created_at,
    "deletedAt" AT TIME ZONE 'UTC' AS deleted_at
FROM public."Client"
