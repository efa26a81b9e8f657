SELECT
    studio_id,  -- text
    id,         -- text
    client_id,  -- text
    plan_id,    -- text
    status,     -- text: ACTIVE or anything else
    starts_at,  -- timestamptz
    ends_at,    -- timestamptz?, null when open-ended
    created_at  -- timestamptz
FROM spotter_source.subscriptions
