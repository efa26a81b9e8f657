SELECT
    studio_id, -- text
    id,        -- text
    name,      -- text
    type,      -- text: INTAKE, CHECK_IN, SURVEY or PDF_SIGNATURE
    fields     -- jsonb, a list of {key, label, type}
FROM spotter_source.form_templates
