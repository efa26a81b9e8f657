{% from 'coaching/fragments/candidates.sql' import candidates %}

-- name: enter
-- Applies `settings` until the transaction ends, and returns what they were. Once `installed`, they
-- include the search path that the sources were put in force with.
WITH
-- The time goes as JSON text, which reads the same whatever the session's DateStyle.
found AS MATERIALIZED (
    SELECT
        {% if installed %}
        (SELECT to_jsonb(installation) FROM spotter_private.installation) AS installation,
        ARRAY(SELECT type FROM spotter_private.disabled_types) AS disabled_types,
        to_jsonb(spotter.now()) AS now,
        CASE WHEN {{ bind.own }}::boolean THEN spotter_private.mark_own_transaction()::text END AS marked,
        {% else %}
        NULL::jsonb AS installation,
        '{}'::text[] AS disabled_types,
        to_jsonb(statement_timestamp()) AS now,
        {% endif %}
        current_setting('transaction_isolation') AS isolation
),

-- Each is read before any is set.
wanted AS MATERIALIZED (
    SELECT setting.key, setting.value, coalesce(current_setting(setting.key, TRUE), '') AS before
    FROM found, jsonb_each_text(
        jsonb_strip_nulls(jsonb_build_object('search_path', found.installation -> 'search_path') || {{ bind.settings }}::jsonb)
    ) AS setting
)

SELECT
    found.*,
    (SELECT jsonb_object_agg(key, before) FROM wanted WHERE set_config(key, value, TRUE) IS NOT NULL) AS before
FROM found

-- name: set
-- Changes settings until the transaction ends. Such a change outlives a released savepoint.
SELECT set_config(key, value, TRUE) FROM jsonb_each_text({{ bind.settings }}::jsonb)

-- name: overrides
-- The override folder in force.
SELECT path, text FROM spotter_private.overrides

-- name: take_studios
-- Becomes the one writer of those studios that are free, and reads the clock again.
SELECT spotter_private.try_lock_studios({{ bind.studio_ids }}::text[]) AS studio_ids, to_jsonb(spotter.now()) AS now

-- name: take_items
-- Locks those live items that are free. Returns a studio that has one which is not.
SELECT min(item.studio_id) FROM spotter_private.items AS item
WHERE item.studio_id = ANY({{ bind.studio_ids }}::text[]) AND item.type = ANY({{ bind.types }}::text[])
    AND item.resolved_at IS NULL
    AND NOT EXISTS (
        SELECT FROM spotter_private.items AS free WHERE free.studio_id = item.studio_id AND free.id = item.id
        FOR NO KEY UPDATE SKIP LOCKED
    )

-- name: touch_sources
-- Locks the named sources. Returns those that were large at the last sweep and have no row now.
SELECT name FROM spotter_private.large_sources
WHERE CASE name
    {% for name in names %}
    WHEN '{{ code(name) }}' THEN NOT EXISTS (SELECT FROM {{ source(name) }} AS present)
    {% endfor %}
END

-- name: touch_matcher
-- Locks whatever a DBA's matcher reads, which may be any table, and returns no row.
WITH
{{ candidates(trigger, selection) }}

SELECT judged.entity FROM (
    {{ matcher(trigger) }}
) AS judged
WHERE FALSE

-- name: end_blockers
-- Ends Spotter's transactions that keep the host waiting.
SELECT spotter_private.end_blockers(make_interval(secs => {{ bind.patience }}))

-- name: watch_for_blockers
-- Goes on doing that while any is open.
CALL spotter_private.watch_for_blockers(make_interval(secs => {{ bind.patience }}), make_interval(secs => {{ bind.at_most }}))
