SELECT
    studio_id,   -- text
    id,          -- text
    client_id,   -- text
    calories,    -- numeric?
    consumed_at  -- timestamptz
FROM spotter_source.meal_logs
