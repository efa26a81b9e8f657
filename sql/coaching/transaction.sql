-- name: enter
-- Applies `settings` until the transaction ends, and returns what they were. Once `installed`, they
-- include the search path that the sources were put in force with.
WITH
-- The time goes as JSON text, which reads the same whatever the session's DateStyle.
found AS MATERIALIZED (
    SELECT
        {% if installed %}
        (SELECT to_jsonb(installation) FROM spotter_private.installation) AS installation,
        to_jsonb(spotter.now()) AS now,
        {% else %}
        NULL::jsonb AS installation,
        to_jsonb(statement_timestamp()) AS now,
        {% endif %}
        current_setting('transaction_isolation') AS isolation
),

-- Each is read before any is set.
wanted AS MATERIALIZED (
    SELECT setting.key, setting.value, current_setting(setting.key) AS before
    FROM found, jsonb_each_text(
        jsonb_strip_nulls(jsonb_build_object('search_path', found.installation -> 'search_path') || {{ bind.settings }}::jsonb)
    ) AS setting
)

SELECT
    found.*,
    (SELECT jsonb_object_agg(key, before)::text FROM wanted WHERE set_config(key, value, TRUE) IS NOT NULL) AS before
FROM found

-- name: restore
-- Gives a caller's transaction its own settings back: a local one outlives a released savepoint.
SELECT set_config(key, value, TRUE) FROM jsonb_each_text({{ bind.settings }}::jsonb)

-- name: take_studios
-- Becomes the one writer of the studios, or of those that are free, and reads the clock again.
SELECT
    spotter_private.{{ code('lock_studios' if wait else 'try_lock_studios') }}({{ bind.studio_ids }}::text[]) AS studio_ids,
    to_jsonb(spotter.now()) AS now

-- name: emptied_sources
-- Those of the named sources that were large at the last sweep and have no row now.
SELECT name FROM spotter_private.large_sources
WHERE CASE name
    {% for name in names %}
    WHEN {{ bind[name] }}::text THEN NOT EXISTS (SELECT FROM {{ source(name) }} AS present)
    {% endfor %}
END
