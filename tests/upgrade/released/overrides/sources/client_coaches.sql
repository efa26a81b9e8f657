SELECT
    studio_id,   -- text
    client_id,   -- text
    coach_id,    -- text
    assigned_at  -- timestamptz
FROM spotter_source.client_coaches
