{% from 'coaching/fragments/rules.sql' import enabled_types %}

-- name: find
-- The named studios, or all, and whether each is live.
SELECT id, deleted_at IS NULL AS live FROM {{ source('studios') }} AS studio
WHERE {{ bind.studio_ids }}::text[] IS NULL OR id = ANY({{ bind.studio_ids }})
ORDER BY id

-- name: enabled_types
-- Where each type of the catalogue is on.
{{ enabled_types(selection) }}

-- name: learn_zones
-- Copies the server's list of IANA names, which is slow to read, and may change with a restore.
WITH known AS (
    SELECT name FROM pg_timezone_names
    WHERE name !~ '^(posix/|right/|posixrules$|localtime$|Factory$)'
),

forgotten AS (
    DELETE FROM spotter_private.zones WHERE name NOT IN (SELECT known.name FROM known)
)

INSERT INTO spotter_private.zones (name)
SELECT name FROM known EXCEPT SELECT name FROM spotter_private.zones
ON CONFLICT DO NOTHING
