SELECT
    studio_id::text,
    id::text,
    title AS name,
    upper(kind) AS type,
    fields
FROM public.forms_form
