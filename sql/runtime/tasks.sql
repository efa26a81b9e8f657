-- Picks the ids from the tables, so that logs are built only for the rows shown.
WITH latest AS (
    (
        SELECT id FROM spotter_private.queue
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[])
            AND coalesce({{ bind.status }}::text, 'queued') IN ('queued', 'running')
            AND coalesce((lease_id IS NULL) = ({{ bind.status }} = 'queued'), TRUE)
        ORDER BY id DESC LIMIT {{ bind.most }}
    )
    UNION ALL
    (
        SELECT id FROM spotter_private.finished_tasks
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[])
            AND coalesce({{ bind.status }} = 'succeeded', TRUE) AND status = 'succeeded'
        ORDER BY id DESC LIMIT {{ bind.most }}
    )
    UNION ALL
    (
        SELECT id FROM spotter_private.finished_tasks
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[])
            AND coalesce({{ bind.status }} = status, TRUE) AND status <> 'succeeded'
        ORDER BY id DESC LIMIT {{ bind.most }}
    )
)

SELECT * FROM spotter.tasks
WHERE id = ANY(ARRAY(SELECT id FROM latest ORDER BY id DESC LIMIT {{ bind.most }}))
ORDER BY id DESC
