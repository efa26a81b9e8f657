SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    form_id::text AS form_template_id,
    CASE status WHEN 'pending' THEN 'PENDING' ELSE 'OTHER' END AS status,
    due AS due_at
FROM public.forms_assignment
