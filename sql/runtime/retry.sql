WITH ended AS (
    DELETE FROM spotter_private.finished_tasks AS task
    USING spotter_private.task_kinds AS kind
    WHERE task.id = {{ bind.id }} AND task.status <> 'succeeded' AND task.kind_id = kind.id AND kind.declared
    RETURNING task.*
)

INSERT INTO spotter_private.queue (
    id, created_at, kind_id, depth, data, invocation, chains, targets, history
)
SELECT
    id, created_at, kind_id, 1, data, invocation, chains, targets,
    spotter_private.appended(
        history,
        spotter_private.attempt_log(
            attempts, started_at, finished_at, CASE WHEN status = 'failed' THEN 'error' END, error
        ) || jsonb_build_object('type', 'requeue', 'at', spotter.now(), 'delayMs', 0)
    )
FROM ended
RETURNING id
