SELECT
    backlog.*,
    coalesce(ended.succeeded, 0) AS succeeded,
    coalesce(ended.failed, 0) AS failed
FROM (
    {% include 'runtime/tasks.sql#backlog' %}
) AS backlog
LEFT JOIN (
    SELECT
        kind.owner_id, kind.identifier,
        count(*) FILTER (WHERE task.status = 'succeeded') AS succeeded,
        count(*) FILTER (WHERE task.status = 'failed') AS failed
    FROM spotter_private.finished_tasks AS task
    JOIN spotter_private.task_kinds AS kind ON kind.id = task.kind_id
    WHERE task.finished_at BETWEEN {{ bind.since }} AND {{ bind.until }}
    GROUP BY kind.id
) AS ended ON ended.owner_id = backlog.owner_id AND ended.identifier = backlog.identifier
WHERE backlog.queued + backlog.running > 0 OR ended.identifier IS NOT NULL
ORDER BY backlog.owner_id, backlog.identifier
