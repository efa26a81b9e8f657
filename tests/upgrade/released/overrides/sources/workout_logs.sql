SELECT
    studio_id,    -- text
    id,           -- text
    client_id,    -- text
    label,        -- text?
    completed_at  -- timestamptz?
FROM spotter_source.workout_logs
