SELECT
    client."studioId" AS studio_id,
    link."clientId" AS client_id,
    link."coachId" AS coach_id,
    link."assignedAt" AT TIME ZONE 'UTC' AS assigned_at
FROM public."ClientCoach" AS link
JOIN public."Client" AS client ON client."id" = link."clientId"
