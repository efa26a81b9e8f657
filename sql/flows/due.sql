SELECT type, studio_id, array_agg(id) AS ids
FROM (
    SELECT type, studio_id, id FROM spotter_private.runs
    WHERE due_at <= coalesce({{ bind.now }}::timestamptz, spotter.now())
        AND type = ANY({{ bind.types }}::text[]) AND studio_id <> ALL({{ bind.skipped }}::text[])
    ORDER BY due_at
    LIMIT {{ bind.limit }}::int
) AS due
GROUP BY type, studio_id
ORDER BY type, studio_id
