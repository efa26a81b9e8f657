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
