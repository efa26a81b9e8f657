SELECT
    studio_id,     -- text
    id,            -- text
    client_id,     -- text
    status,        -- text: PENDING or anything else
    url,           -- text
    exercise_id,   -- text?
    exercise_name, -- text?
    created_at     -- timestamptz
FROM spotter_source.technique_videos
