SELECT
    "studioId" AS studio_id,
    "id",
    "clientId" AS client_id,
    "formTemplateId" AS form_template_id,
    "answers",
    "submittedAt" AT TIME ZONE 'UTC' AS submitted_at,
    "feedbackSentAt" AT TIME ZONE 'UTC' AS feedback_sent_at
FROM public."FormResponse"
