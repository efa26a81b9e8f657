SELECT
    id,         -- text
    name,       -- text
    timezone,   -- text?, an IANA name
    locale,     -- text?, a language tag such as en or pt-BR; null is Hebrew
    deleted_at  -- timestamptz?
FROM spotter_source.studios
