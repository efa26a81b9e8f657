SELECT
    studio_id,    -- text
    id,           -- text
    first_name,   -- text
    last_name,    -- text?
    status,       -- text: ACTIVE, FROZEN or anything else
    coach_id,     -- text?, the primary coach
    timezone,     -- text?, an IANA name
    birth_date,   -- date?
    last_seen_at, -- timestamptz?
    created_at,   -- timestamptz
    deleted_at    -- timestamptz?
FROM spotter_source.clients
