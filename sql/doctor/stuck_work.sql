SELECT
    (
        -- Any live worker takes an expired lease back within seconds.
        SELECT count(*) FROM spotter_private.queue AS task
        JOIN spotter_private.leases AS lease ON lease.id = task.lease_id
        WHERE lease.expires_at < clock_timestamp() - interval '1 minute'
    ) AS abandoned_tasks,
    (SELECT count(*) FROM spotter_private.pending_events WHERE created_at < late.since) AS events,
    (SELECT count(*) FROM spotter_private.runs WHERE due_at < late.since) AS runs,
    (
        SELECT count(*) FROM spotter_private.finished_tasks
        WHERE status = 'failed' AND finished_at > spotter.now() - interval '24 hours'
    ) AS failed_tasks
FROM (SELECT spotter.now() - make_interval(secs => {{ bind.late }}) AS since) AS late
