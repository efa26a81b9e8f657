-- Sweeps of one studio or trigger are left out: their times cannot be compared with the rest.
SELECT
    type,
    array_agg(as_of ORDER BY as_of, sweep_id) AS times,
    array_agg(seconds ORDER BY as_of, sweep_id) AS seconds,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS median,
    count(*) FILTER (WHERE failed > 0) AS failed
FROM spotter.sweep_runs
WHERE whole AND as_of BETWEEN {{ bind.since }} AND {{ bind.until }}
GROUP BY type
ORDER BY median DESC, type ASC
