-- The log has no studio, so it takes its trainee's.
SELECT
    client."studioId" AS studio_id,
    log."id",
    log."clientId" AS client_id,
    log."calories",
    log."consumedAt" AT TIME ZONE 'UTC' AS consumed_at
FROM public."MealLog" AS log
JOIN public."Client" AS client ON client."id" = log."clientId"
