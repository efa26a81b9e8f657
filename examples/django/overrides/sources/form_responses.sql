SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    form_id::text AS form_template_id,
    answers,
    submitted AS submitted_at,
    feedback_sent AS feedback_sent_at
FROM public.forms_response
