-- name: list
-- The sweeps on record, the newest first.
SELECT id, started_at, finished_at, as_of, whole, steps, failures FROM spotter_private.sweeps
WHERE ({{ bind.after_id }}::bigint IS NULL OR id < {{ bind.after_id }})
    AND ({{ bind.failed }}::boolean IS NULL OR (failures <> '[]') = {{ bind.failed }})
ORDER BY id DESC
LIMIT {{ bind.limit }}::bigint

-- name: times
-- Each step's time in the latest whole sweeps of a period. Those of a sweep of one studio or trigger cannot be compared with them.
SELECT
    type,
    array_agg(as_of ORDER BY as_of, sweep_id) AS times,
    array_agg(seconds ORDER BY as_of, sweep_id) AS seconds,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS median,
    count(*) FILTER (WHERE failed > 0) AS failed
FROM spotter.sweep_runs
WHERE sweep_id = ANY(ARRAY(
    SELECT sweep.id FROM spotter_private.sweeps AS sweep
    WHERE sweep.whole AND sweep.as_of BETWEEN coalesce({{ bind.since }}::timestamptz, '-infinity') AND coalesce({{ bind.until }}::timestamptz, 'infinity')
    ORDER BY sweep.id DESC
    LIMIT {{ bind.limit }}::bigint
))
GROUP BY type
ORDER BY median DESC, type ASC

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
