SELECT
    id,         -- text
    name,       -- text
    timezone,   -- text?, an IANA name
    locale,     -- text?, he (the default) or en
    deleted_at  -- timestamptz?
FROM spotter_source.studios
