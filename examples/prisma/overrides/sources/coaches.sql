SELECT
    "studioId" AS studio_id,
    "id",
    "name",
    "role" = 'OWNER' AS is_owner,
    "isActive" AS active,
    "createdAt" AT TIME ZONE 'UTC' AS created_at
FROM public."Coach"
