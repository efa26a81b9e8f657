SELECT
    kind.owner_id, kind.identifier,
    count(task.id) - count(task.lease_id) AS queued,
    count(task.lease_id) AS running,
    greatest(date_part('epoch', spotter.now() - min(task.run_at) FILTER (WHERE task.lease_id IS NULL)), 0) AS oldest_wait
FROM spotter_private.task_kinds AS kind
LEFT JOIN spotter_private.queue AS task ON kind.id = task.kind_id
WHERE kind.declared
GROUP BY kind.id
