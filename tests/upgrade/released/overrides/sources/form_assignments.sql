SELECT
    studio_id,        -- text
    id,               -- text
    client_id,        -- text
    form_template_id, -- text
    status,           -- text: PENDING or anything else
    due_at            -- timestamptz?
FROM spotter_source.form_assignments
