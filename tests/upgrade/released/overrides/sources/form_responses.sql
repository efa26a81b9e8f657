SELECT
    studio_id,        -- text
    id,               -- text
    client_id,        -- text
    form_template_id, -- text
    answers,          -- jsonb, field key to value
    submitted_at,     -- timestamptz
    feedback_sent_at  -- timestamptz?
FROM spotter_source.form_responses
