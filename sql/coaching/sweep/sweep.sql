{% from 'coaching/fragments/owners.sql' import owners, with_due_owners %}
{% from 'coaching/fragments/selection.sql' import live_rows, selected_studios %}
{% from 'coaching/fragments/trainees.sql' import is_known, studio_is_deleted %}
{% from 'coaching/fragments/writes.sql' import unchanged_items %}
{% from 'coaching/messages/drafts.sql' import drafts, listed_drafts %}
{% from 'coaching/sweep/plan.sql' import plan %}

-- name: count_sources
-- Remembers which sources are large. One that has emptied stays remembered until it is forced.
WITH counted (name, size) AS (
    VALUES
    {% for name in names %}
    ('{{ code(name) }}', (
        SELECT count(*) FROM (SELECT FROM {{ source(name) }} AS present LIMIT 1000) AS sample
    )){{ comma(loop) }}
    {% endfor %}
),

forgotten AS (
    DELETE FROM spotter_private.large_sources
    WHERE name IN (SELECT counted.name FROM counted WHERE size < 1000 AND (size > 0 OR {{ bind.force }}::boolean))
)

INSERT INTO spotter_private.large_sources (name)
SELECT name FROM counted WHERE size = 1000 ORDER BY name
ON CONFLICT DO NOTHING

-- name: studio_sizes
-- How many trainees each studio has, to cut batches of even size.
SELECT studio_id, count(*) AS trainees
FROM {{ source('clients') }} AS client
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
GROUP BY studio_id

-- name: slice_bounds
-- The ids at which a huge studio is cut into slices of `size` trainees.
SELECT id FROM (
    SELECT id, row_number() OVER (ORDER BY id COLLATE "default") AS place
    FROM {{ source('clients') }} AS client
    WHERE studio_id = {{ bind.studio_id }}
) AS ranked
WHERE place > 1 AND (place - 1) % {{ bind.size }}::int = 0
ORDER BY place

-- name: studios_of_trainee
-- The studios that have this trainee. One whose row is gone may still have items to close.
SELECT asked.studio_id
FROM (SELECT unnest({{ bind.studio_ids }}::text[]) AS studio_id, {{ bind.client_id }}::text AS client_id) AS asked
WHERE {{ is_known('asked') }}

-- name: studios_with_live_work
-- A studio that is deleted or missing is swept for as long as it is among these.
SELECT studio_id FROM spotter_private.items WHERE resolved_at IS NULL
UNION
SELECT studio_id FROM spotter_private.runs WHERE finished_at IS NULL
UNION
SELECT studio_id FROM spotter_private.outbox WHERE finished_at IS NULL

-- name: due_snoozes
-- The trainees whose snoozes ended longest ago, with the types of those items.
SELECT studio_id, client_id, NULL::text AS subject_id, array_agg(DISTINCT type) AS types
FROM (
    SELECT studio_id, client_id, type FROM spotter_private.items
    WHERE snoozed_until <= {{ bind.now }}::timestamptz AND studio_id <> ALL({{ bind.skipped }}::text[])
    ORDER BY snoozed_until
    LIMIT {{ bind.limit }}::int
) AS due
GROUP BY studio_id, client_id

-- name: take_items
-- Locks the selected trainees' live items. Returns the studios that have one which is not free.
SELECT DISTINCT item.studio_id FROM {{ live_rows(selection, 'items') }} AS item
WHERE NOT EXISTS (
    SELECT FROM spotter_private.items AS free WHERE free.studio_id = item.studio_id AND free.id = item.id
    FOR NO KEY UPDATE SKIP LOCKED
)

-- name: wake_items
-- Opens the snoozed items whose time has come.
WITH rested AS MATERIALIZED (
    SELECT item.studio_id, item.id FROM {{ live_rows(selection, 'items') }} AS item
    WHERE item.snoozed_until <= {{ bind.now }}::timestamptz
)
{%- if not dry_run %},

woken AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', snoozed_until = NULL
    FROM (
        {{ unchanged_items('rested', code('coalesce(item.snoozed_until <= %s::timestamptz, FALSE)') % bind.now) }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT ARRAY(SELECT id FROM {{ code('rested' if dry_run else 'woken') }})

-- name: sync_owners
-- Points live items at the owners that their stored rule gives today.
WITH
-- The items that are open or snoozed, unless their studio is deleted or missing.
live AS (
    SELECT item.* FROM {{ live_rows(selection, 'items') }} AS item
    WHERE (item.studio_id IN (
        SELECT chosen.studio_id FROM {{ selected_studios(selection) }} AS chosen WHERE NOT {{ studio_is_deleted('chosen') }}
    )) IS TRUE
),

-- Only those whose owners differ are written.
moved AS MATERIALIZED (
    SELECT studio_id, id, pinned_coach_ids, new_owner_ids
    FROM (
        {{ with_due_owners('live', selection) }}
    ) AS resolved
    WHERE new_owner_ids <> owner_ids
)
{%- if not dry_run %},

-- A person's reassignment, made meanwhile, wins.
reassigned AS (
    UPDATE spotter_private.items AS item
    SET owner_ids = due.new_owner_ids
    FROM (
        {{ unchanged_items('moved', "item.status <> 'DONE' AND item.pinned_coach_ids IS NOT DISTINCT FROM planned.pinned_coach_ids") }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT count(*) FROM {{ code('moved' if dry_run else 'reassigned') }}

-- name: forecast
-- One trigger's plan as rows, one for each change. Nothing is written or locked.
WITH
{{ plan(trigger, selection, injected, all_on) }}

SELECT
    'raise' AS change, new.studio_id, NULL::bigint AS id,
    {{ owners('new') }} AS owner_ids,
    NULL::text AS written
FROM starting AS new WHERE new.flow IS NULL
UNION ALL
SELECT CASE WHEN run.old_news THEN 'start silent' ELSE 'start' END, run.studio_id, NULL, NULL, to_json(run)::text FROM new_runs AS run
UNION ALL
SELECT 'tell', NULL, NULL, NULL, {{ listed_drafts(code('(%s)') % drafts('announcing')) }}::text
UNION ALL
SELECT 'reopen', due.studio_id, due.id, {{ owners('due', pinnable=true) }}, NULL
FROM reopening AS due
UNION ALL
SELECT 'resume', resuming.studio_id, resuming.id, NULL, NULL FROM resuming
{% if trigger.repeats %}
UNION ALL
SELECT 'move', due.studio_id, due.id, {{ owners('due', pinnable=true) }}, NULL
FROM following AS due WHERE due.moved
UNION ALL
SELECT 'close', lapsed.studio_id, lapsed.id, NULL, NULL FROM lapsed
{% endif %}

-- name: record
-- Logs a sweep, and forgets those of over 90 days ago. One that `may_skip` is only noted, if a clean
-- one was logged within the hour.
WITH
latest AS (SELECT failures, started_at FROM spotter_private.sweeps WHERE whole ORDER BY id DESC LIMIT 1),

skipped AS (
    UPDATE spotter_private.scheduler_seen SET quiet_at = clock_timestamp()
    FROM latest
    WHERE {{ bind.may_skip }}::boolean AND latest.failures = '[]' AND latest.started_at > clock_timestamp() - interval '50 minutes'
    RETURNING TRUE
),

pruned AS (
    DELETE FROM spotter_private.sweeps WHERE id IN (
        SELECT old.id FROM spotter_private.sweeps AS old
        WHERE old.started_at < clock_timestamp() - interval '90 days'
        FOR UPDATE SKIP LOCKED
    )
)

INSERT INTO spotter_private.sweeps (started_at, finished_at, as_of, whole, steps, failures)
SELECT
    clock_timestamp() - make_interval(secs => {{ bind.seconds }}), clock_timestamp(), {{ bind.as_of }},
    {{ bind.whole }}, {{ bind.steps }}::jsonb, {{ bind.failures }}::jsonb
WHERE NOT EXISTS (SELECT FROM skipped)

-- name: health
-- When the last whole sweep without failures ended, and how many the last whole one had.
SELECT
    coalesce(date_part('epoch', greatest(
        (SELECT finished_at FROM spotter_private.sweeps WHERE whole AND failures = '[]' ORDER BY id DESC LIMIT 1),
        (SELECT quiet_at FROM spotter_private.scheduler_seen)
    )), 0) AS last_clean,
    coalesce((
        SELECT jsonb_array_length(failures) FROM spotter_private.sweeps WHERE whole ORDER BY id DESC LIMIT 1
    ), 0) AS failures

-- name: note_scheduler
-- From now on, this database keeps real time.
INSERT INTO spotter_private.scheduler_seen (began_at) VALUES (clock_timestamp())
ON CONFLICT (only_row) DO UPDATE SET began_at = excluded.began_at

-- name: is_due
-- Whether the last scheduled sweep began at least `every` ago.
SELECT NOT EXISTS (SELECT FROM spotter_private.scheduler_seen WHERE began_at > clock_timestamp() - {{ bind.every }}::interval)

-- name: scheduler_seen
-- Whether `spotter run` has ever swept this database.
SELECT EXISTS (SELECT FROM spotter_private.scheduler_seen)

-- name: server_standing
-- Which database this is, and how much of its log a primary has written or a replica has replayed.
SELECT
    (SELECT system_identifier FROM pg_control_system()) AS cluster,
    (SELECT oid FROM pg_database WHERE datname = current_database()) AS database,
    pg_is_in_recovery() AS in_recovery,
    pg_postmaster_start_time() AS started_at,
    CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END - '0/0'::pg_lsn AS position

-- name: complete_the_log
-- An idle primary may have flushed half a record, which no replica can replay. A commit flushes the rest.
SELECT pg_current_xact_id()
