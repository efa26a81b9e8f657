SELECT
    "studioId" AS studio_id,
    "id",
    "clientId" AS client_id,
    "formTemplateId" AS form_template_id,
    "status"::text AS status,
    "dueAt" AT TIME ZONE 'UTC' AS due_at
FROM public."FormAssignment"
