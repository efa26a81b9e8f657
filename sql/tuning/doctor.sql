{% from 'coaching/fragments/lookups.sql' import known_zone %}

-- name: session
-- Who is connected, and what they may do.
SELECT
    quote_ident(current_database()) AS database,
    quote_ident(current_user) AS role,
    current_setting('transaction_read_only')::boolean AS read_only,
    has_database_privilege(current_database(), 'TEMPORARY') AS may_use_temporary_tables

-- name: sample
-- Works out every column of some rows, so that a cast which fails on real data fails here.
SELECT
    count(*) - count(DISTINCT ROW({% for key in keys %}sample.{{ code(key) }}, {% endfor %}TRUE)) AS repeats,
    sum(length(sample::text)) AS size
FROM (SELECT * FROM {{ source(name) }} AS present LIMIT 1000) AS sample

-- name: words
-- Sampled values that are one of `words` in another case, or all of them if no row has any word.
SELECT (array_agg(DISTINCT left(sample.word, 40)))[1:5]
FROM (SELECT {{ code(column) }} AS word FROM {{ source(name) }} AS present LIMIT 1000) AS sample
WHERE sample.word <> ALL({{ bind.words }}::text[])
    AND (
        upper(sample.word) = ANY({{ bind.words }}::text[])
        OR ({{ bind.essential }}::boolean AND NOT EXISTS (
            SELECT FROM {{ source(name) }} AS other WHERE other.{{ code(column) }} = ANY({{ bind.words }}::text[])
        ))
    )

-- name: row_security
-- The tables that this transaction has read, where no policy is sure to show this role every row.
SELECT DISTINCT format('%s.%I', class.relnamespace::regnamespace, class.relname) AS name, quote_ident(current_user) AS role
FROM pg_locks AS held
JOIN pg_class AS class ON class.oid = held.relation
WHERE held.pid = pg_backend_pid() AND row_security_active(class.oid) AND NOT (
    SELECT coalesce(bool_or(shows_all AND polpermissive) AND bool_and(shows_all OR polpermissive), FALSE)
    FROM pg_policy, coalesce(pg_get_expr(polqual, polrelid) = 'true', FALSE) AS shows_all
    WHERE polrelid = class.oid AND polcmd IN ('r', '*')
        AND EXISTS (SELECT FROM unnest(polroles) AS member WHERE member = 0 OR pg_has_role(member, 'USAGE'))
)
ORDER BY name

-- name: stale_zones
-- The zones in Spotter's list that the server no longer has.
SELECT ARRAY(SELECT name FROM spotter_private.zones EXCEPT SELECT name FROM pg_timezone_names ORDER BY name)

-- name: unknown_zones
-- The zones in use that this server does not know, each with an example.
SELECT used.holder, used.zone, used.uses, used.example[1] AS studio_id, used.example[2] AS id
FROM (
    SELECT 'studio' AS holder, timezone AS zone, count(*) AS uses, min(ARRAY[NULL, id]) AS example
    FROM {{ source('studios') }} AS studio
    WHERE deleted_at IS NULL AND timezone <> ''
    GROUP BY timezone
    UNION ALL
    SELECT 'trainee', timezone, count(*), min(ARRAY[studio_id, id])
    FROM {{ source('clients') }} AS client
    WHERE deleted_at IS NULL AND timezone <> ''
    GROUP BY timezone
) AS used
WHERE used.zone = ANY({{ bind.stale }}::text[]) OR {{ known_zone('used.zone') }} IS NULL
ORDER BY used.holder ASC, used.uses DESC, used.zone ASC
LIMIT 50

-- name: plain_scans
-- With no index in a plan, each table's conditions all stand in its filter.
SELECT
    set_config('enable_indexscan', 'off', TRUE) AS enable_indexscan,
    set_config('enable_bitmapscan', 'off', TRUE) AS enable_bitmapscan,
    set_config('enable_seqscan', 'on', TRUE) AS enable_seqscan

-- name: probe
-- Each test is there only to be found in the plan, by its markers. The statement is never run.
EXPLAIN (VERBOSE, FORMAT JSON)
SELECT 1 FROM {{ source(name) }} AS probed
WHERE TRUE
    {% for column in columns %}
    AND num_nonnulls('spotter:{{ code(column) }}', probed.{{ code(column) }}, 'spotter:end') > 0
    {% endfor %}
    {% if condition %}
    AND num_nonnulls('spotter:condition', {{ code(condition) }}, 'spotter:end') = 3
    AND {{ code(condition) }}
    {% endif %}

-- name: table
-- A table, or the partitioned table that it is a part of.
SELECT
    format('%s.%I', class.relnamespace::regnamespace, class.relname) AS name,
    class.relkind = 'p' AS partitioned,
    string_agg(format('%I %s', col.attname, format_type(col.atttypid, col.atttypmod)), ', ') AS definitions,
    array_remove(array_agg(CASE WHEN col.atttypid = 'varchar'::regtype THEN quote_ident(col.attname) END), NULL) AS varchar_columns,
    array_remove(array_agg(CASE
        WHEN col.attlen > 0 OR col.atttypid = 'numeric'::regtype
            OR (col.atttypid = 'varchar'::regtype AND col.atttypmod BETWEEN 0 AND 260)
            THEN quote_ident(col.attname)
    END ORDER BY col.attnum), NULL) AS short_columns
FROM to_regclass(format('%I.%I', {{ bind.schema }}::text, {{ bind.table }}::text)) AS scanned (oid)
JOIN pg_class AS class ON class.oid = coalesce(pg_partition_root(scanned.oid), scanned.oid)
JOIN pg_attribute AS col ON col.attrelid = class.oid AND col.attnum > 0 AND NOT col.attisdropped
WHERE class.relkind IN ('r', 'p', 'm')
GROUP BY class.relnamespace, class.relname, class.relkind

-- name: indexes
-- A table's usable B-tree indexes. A failed CREATE INDEX CONCURRENTLY leaves one that is not valid.
SELECT
    ARRAY(
        SELECT pg_get_indexdef(idx.indexrelid, place, TRUE) FROM generate_series(1, idx.indnkeyatts) AS place
    ) AS keys,
    coalesce(string_to_array(pg_get_expr(idx.indpred, idx.indrelid, TRUE), ' AND '), '{}') AS conditions,
    regexp_replace(substring(pg_get_indexdef(idx.indexrelid, 0, TRUE) FROM ' USING btree (.*)$'), '\s*\n\s*', ' ', 'g') AS definition
FROM pg_index AS idx
JOIN pg_class AS class ON class.oid = idx.indexrelid
JOIN pg_am AS method ON method.oid = class.relam
WHERE idx.indrelid = {{ bind.table }}::text::regclass AND idx.indisvalid AND method.amname = 'btree'

-- name: rehearse_index
-- All the names and expressions here were printed by PostgreSQL. The copy is named as in the plan.
CREATE TEMPORARY TABLE {{ code(alias) }} ({{ code(definitions) }});

CREATE INDEX ON pg_temp.{{ code(alias) }} ({% for key in keys %}({{ code(key) }}){% if not loop.last %}, {% endif %}{% endfor %})
{% if included %}
INCLUDE ({{ code(', '.join(included)) }})
{% endif %}
{% if condition %}
WHERE {{ code(condition) }}
{% endif %}

-- name: ownerless
-- The live studios with the most items that nobody owns.
SELECT item.studio_id, count(*) AS items, count(*) OVER () AS studios
FROM spotter_private.items AS item
WHERE item.resolved_at IS NULL AND cardinality(item.owner_ids) = 0
    AND item.studio_id IN (SELECT studio.id FROM {{ source('studios') }} AS studio WHERE studio.deleted_at IS NULL)
GROUP BY item.studio_id
ORDER BY count(*) DESC, item.studio_id ASC
LIMIT 10

-- name: last_sweep
-- The age of the last whole sweep, and its failures by type.
SELECT
    date_part('epoch', spotter.now() - sweep.as_of) AS age,
    (
        SELECT coalesce(jsonb_agg(cause), '[]') FROM (
            SELECT failure.type, min(failure.error) AS error, count(*) AS studios
            FROM jsonb_to_recordset(sweep.failures) AS failure (type text, error text)
            GROUP BY failure.type
            ORDER BY failure.type
        ) AS cause
    ) AS failures
FROM spotter_private.sweeps AS sweep
WHERE sweep.whole
ORDER BY sweep.id DESC
LIMIT 1

-- name: stuck_work
-- Counts the work that is over `late` seconds overdue, and the tasks that failed in the last day.
SELECT
    (
        -- Any live worker takes an expired lease back within seconds.
        SELECT count(*) FROM spotter_private.queue AS task
        JOIN spotter_private.leases AS lease ON lease.id = task.lease_id
        WHERE lease.expires_at < clock_timestamp() - interval '1 minute'
    ) AS abandoned_tasks,
    (SELECT count(*) FROM spotter_private.pending_events WHERE created_at < late.since) AS events,
    (SELECT count(*) FROM spotter_private.notes WHERE due_at < late.since) AS notes,
    (SELECT count(*) FROM spotter_private.notes WHERE noted_at < late.since AND due_at >= late.since) AS failing_notes,
    (SELECT count(*) FROM spotter_private.runs WHERE due_at < late.since AND type <> ALL({{ bind.disabled }}::text[])) AS runs,
    (
        SELECT count(*) FROM spotter_private.finished_tasks
        WHERE status = 'failed' AND finished_at > spotter.now() - interval '24 hours'
    ) AS failed_tasks
FROM (SELECT spotter.now() - make_interval(secs => {{ bind.late }}) AS since) AS late

-- name: old_transactions
-- Those that hold vacuum back. Another role's times are hidden, so there the age is in transactions.
SELECT holder, remedy, coalesce(floor(date_part('epoch', open_for) / 60) || ' minutes', age || ' transactions') AS since
FROM (
    SELECT
        format('the transaction of process %s (role %s)', pid, usename) AS holder,
        format('SELECT pg_terminate_backend(%s)', pid) AS remedy,
        {{ bind.now }}::timestamptz - xact_start AS open_for, greatest(age(backend_xid), age(backend_xmin)) AS age
    FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
    UNION ALL
    SELECT
        format('the prepared transaction %L', gid), format('ROLLBACK PREPARED %L', gid),
        {{ bind.now }}::timestamptz - prepared, age(transaction)
    FROM pg_prepared_xacts WHERE database = current_database()
) AS open
WHERE age IS NOT NULL AND coalesce(open_for > make_interval(secs => {{ bind.late }}), age > 100000)
ORDER BY age DESC
LIMIT 5

-- name: outbox
-- How the messages that are pending or have failed stand.
SELECT
    count(*) AS pending,
    count(*) FILTER (WHERE send_after <= spotter.now()) AS due,
    count(*) FILTER (WHERE attempts > 0) AS retrying,
    greatest(date_part('epoch', spotter.now() - min(send_after)), 0) AS oldest_wait,
    (
        SELECT count(*) FROM spotter_private.outbox AS ended
        WHERE ended.status = 'failed' AND ended.finished_at > spotter.now() - interval '24 hours'
    ) AS failed
FROM spotter_private.outbox
WHERE finished_at IS NULL AND type <> ALL({{ bind.disabled }}::text[])
