-- name: foreign_table
-- Tables that are not Spotter's. It must work on a database that was never migrated.
SELECT class.oid::regclass::text
FROM pg_class AS class
JOIN pg_namespace AS space ON space.oid = class.relnamespace
WHERE class.relkind IN ('r', 'p', 'f')
    AND space.nspname !~ '^(pg_|information_schema$|spotter(_private|_source|_migrations)?$)'
LIMIT 1

-- name: studio_tables
-- Every table that holds something of a studio's, the sources included.
SELECT format('%I.%I', space.nspname, class.relname) AS name
FROM pg_class AS class
JOIN pg_namespace AS space ON space.oid = class.relnamespace
JOIN pg_attribute AS col ON col.attrelid = class.oid AND col.attname = 'studio_id'
WHERE class.relkind IN ('r', 'p') AND space.nspname IN ('spotter_private', 'spotter_source')
ORDER BY 1

-- name: foreign_studio
-- A studio that the demo did not make, wherever it appears.
SELECT studio_id FROM (
    SELECT id AS studio_id FROM spotter_source.studios
    {% for table in tables %}
    UNION ALL
    SELECT studio_id FROM {{ table }}
    {% endfor %}
) AS anywhere
WHERE studio_id NOT IN (SELECT demo.studio_id FROM spotter_private.demo_studios AS demo)
LIMIT 1

-- name: clear
-- Removes an earlier demo's data.
TRUNCATE
    {% for table in tables %}
    {{ table }},
    {% endfor %}
    spotter_source.studios, spotter_private.sweeps, spotter_private.large_sources
RESTART IDENTITY

-- name: log_indexes
-- Building these after the rows are in is several times faster than keeping them up row by row.
SELECT
    CASE
        WHEN con.oid IS NULL THEN format('DROP INDEX %s', idx.indexrelid::regclass)
        ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', idx.indrelid::regclass, con.conname)
    END AS remove,
    CASE
        WHEN con.oid IS NULL THEN pg_get_indexdef(idx.indexrelid)
        ELSE format('ALTER TABLE %s ADD %s', idx.indrelid::regclass, pg_get_constraintdef(con.oid))
    END AS restore
FROM pg_index AS idx
LEFT JOIN pg_constraint AS con ON con.conindid = idx.indexrelid
WHERE idx.indrelid IN ('spotter_source.meal_logs'::regclass, 'spotter_source.workout_logs'::regclass)

-- name: dice
-- Readies the transaction for `populate.sql`.
SET LOCAL work_mem = '256MB';
SET LOCAL maintenance_work_mem = '512MB';
SET LOCAL jit = off;

-- A number in [0, 1) that depends only on its arguments, unlike random().
CREATE OR REPLACE FUNCTION pg_temp.dice(seed bigint, subject int, throw int) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT (hashint8extended(subject::bigint * 65537 + throw, seed) & 1073741823) / 1073741824::float8
$$

-- name: first_names
-- One studio's trainees.
SELECT id, first_name FROM spotter_source.clients WHERE studio_id = {{ bind.studio_id }}

-- name: outcomes
-- What has become of one studio's items, for each type.
SELECT
    type,
    count(*) AS raised,
    count(*) FILTER (WHERE resolved_by = 'coach') AS closed_by_a_coach,
    count(*) FILTER (WHERE resolved_by = 'auto') AS closed_by_spotter,
    count(*) FILTER (WHERE resolved_at IS NULL) AS live
FROM spotter.inbox
WHERE studio_id = {{ bind.studio_id }}
GROUP BY type
ORDER BY count(*) DESC, type ASC

-- name: an_hour_passes
-- A third of one studio's lapsed trainees open the app and work out, and one changes trainer.
WITH away AS (
    SELECT client_id, row_number() OVER (ORDER BY min(coach_id), min(id)) AS place
    FROM spotter.inbox
    WHERE studio_id = {{ bind.studio_id }} AND type IN ('INACTIVE', 'NO_WORKOUT') AND status = 'OPEN'
    GROUP BY client_id
),

returned AS (
    UPDATE spotter_source.clients SET last_seen_at = {{ bind.now }}
    WHERE studio_id = {{ bind.studio_id }} AND id IN (SELECT client_id FROM away WHERE place % 3 = 2 AND place < 15)
    RETURNING studio_id, id
),

worked_out AS (
    INSERT INTO spotter_source.workout_logs (studio_id, id, client_id, completed_at)
    SELECT studio_id, 'back-' || id, id, {{ bind.now }} FROM returned
)

UPDATE spotter_source.clients
SET coach_id = CASE coach_id WHEN 'coach2' THEN 'coach1' ELSE 'coach2' END
WHERE studio_id = {{ bind.studio_id }} AND id IN (SELECT client_id FROM away WHERE place = 1)

-- name: submit_form
-- The trainee who was seen last rates their week 1.
INSERT INTO spotter_source.form_responses (studio_id, id, client_id, form_template_id, answers)
SELECT studio_id, 'response1', id, 'check-in', '{"week": 1}'
FROM spotter_source.clients
WHERE studio_id = {{ bind.studio_id }} AND deleted_at IS NULL
ORDER BY last_seen_at DESC NULLS LAST
LIMIT 1
RETURNING id

-- name: locales
-- Each studio's language.
SELECT id, locale FROM spotter_source.studios

-- name: report_a_missing_form
-- A back end's mistake, whose task fails.
SELECT spotter.form_filled({{ bind.studio_id }}, 'no-such-response')
