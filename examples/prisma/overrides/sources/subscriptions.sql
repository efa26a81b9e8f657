SELECT
    "studioId" AS studio_id,
    "id",
    "clientId" AS client_id,
    "planId" AS plan_id,
    "status"::text AS status,
    "startsAt" AT TIME ZONE 'UTC' AS starts_at,
    "endsAt" AT TIME ZONE 'UTC' AS ends_at,
    "createdAt" AT TIME ZONE 'UTC' AS created_at
FROM public."Subscription"
