-- The log has no studio, so it takes its trainee's.
SELECT
    client."studioId" AS studio_id,
    log."id",
    log."clientId" AS client_id,
    log."dayLabel" AS label,
    log."completedAt" AT TIME ZONE 'UTC' AS completed_at
FROM public."WorkoutLog" AS log
JOIN public."Client" AS client ON client."id" = log."clientId"
