-- AT TIME ZONE 'UTC' says what a zoneless column holds. A cast would follow the session's zone.
SELECT
    "id",
    "name",
    "timezone",
    "locale",
    "deletedAt" AT TIME ZONE 'UTC' AS deleted_at
FROM public."Studio"
