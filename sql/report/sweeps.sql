SELECT
    count(*) AS count,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY date_part('epoch', finished_at - started_at)) AS median,
    count(*) FILTER (WHERE failures <> '[]') AS failed,
    min(as_of) AS first,
    max(as_of) AS last
FROM spotter_private.sweeps
WHERE whole AND as_of BETWEEN {{ bind.since }} AND {{ bind.until }}
