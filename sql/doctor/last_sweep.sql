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
