{# What only the database can tell about the file's rows. #}
{% from 'coaching/fragments/lookups.sql' import one_row %}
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
