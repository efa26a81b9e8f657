SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches
