WITH known AS (
    SELECT name FROM pg_timezone_names
    WHERE name !~ '^(posix/|right/|posixrules$|localtime$|Factory$)'
),

forgotten AS (
    DELETE FROM spotter_private.zones WHERE name NOT IN (SELECT known.name FROM known)
),

learned AS (
    INSERT INTO spotter_private.zones (name) SELECT name FROM known ON CONFLICT DO NOTHING
)

UPDATE spotter_private.installation
SET override_hash = {{ bind.override_hash }},
    search_path = array_to_string(ARRAY(SELECT quote_ident(unnest(current_schemas(FALSE)))), ', ')
