{% from 'coaching/fragments/lookups.sql' import one_row %}

-- name: create_stage
-- A table for an import file's rows.
CREATE TEMPORARY TABLE spotter_imported (
    line integer,
    key_episode integer,
    block integer,
    created_at timestamptz,
    snoozed_until timestamptz,
    resolved_at timestamptz,
    anchor timestamptz,
    kind text,
    studio_id text,
    client_id text,
    key text,
    type text,
    entity text,
    node text,
    status text,
    resolved_by text,
    title text,
    detail text,
    metadata jsonb
) ON COMMIT DROP

-- name: copy_to_stage
-- Fills it.
COPY pg_temp.spotter_imported ({{ code(', '.join(columns)) }}) FROM STDIN

-- name: index_stage
-- Readies it to be read a few studios at a time.
CREATE INDEX ON pg_temp.spotter_imported (studio_id);
ANALYZE pg_temp.spotter_imported

-- name: stage_problems
-- What only the database can tell about the file's rows.
SELECT * FROM (
    SELECT named.line, format('studio %L has no trainee %L', named.studio_id, named.client_id) AS problem
    FROM (
        SELECT studio_id, client_id, min(line) AS line FROM pg_temp.spotter_imported GROUP BY studio_id, client_id
    ) AS named
    LEFT JOIN {{ one_row('clients', 'named.studio_id', 'named.client_id') }} AS client ON TRUE
    WHERE client.id IS NULL
    UNION ALL
    SELECT max(line), format('the key %L is also on line %s', key, min(line))
    FROM pg_temp.spotter_imported
    GROUP BY studio_id, kind, key
    HAVING count(*) > 1
    UNION ALL
    -- It would hide every lapse until that time.
    SELECT line, 'created_at: is in the future'
    FROM pg_temp.spotter_imported
    WHERE created_at > spotter.now() + interval '1 hour'
) AS found
ORDER BY line
LIMIT {{ bind.limit }}::int
