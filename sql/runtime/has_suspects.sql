SELECT EXISTS (
    SELECT 1
    FROM spotter_private.task_kinds AS kind
    INNER JOIN spotter_private.apps AS app ON kind.owner_id = app.slug AND app.enabled
    CROSS JOIN LATERAL (
        SELECT 1 FROM spotter_private.queue AS task
        WHERE
            task.kind_id = kind.id AND task.suspect AND task.lease_id IS NULL
            AND spotter_private.is_due(task.run_at, task.delayed, coalesce({{ bind.now }}, spotter.now()))
        ORDER BY task.run_at
        LIMIT 1
    ) AS waiting
    WHERE kind.id = ANY({{ bind.kinds }}::integer[])
)
