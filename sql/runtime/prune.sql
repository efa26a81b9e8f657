-- One bounded step. Returns how many rows went, so that the caller knows to come back.
WITH tasks AS (
    DELETE FROM spotter_private.finished_tasks
    WHERE id = ANY(ARRAY(
        SELECT id FROM spotter_private.finished_tasks
        WHERE finished_at < coalesce({{ bind.now }}, spotter.now()) - {{ bind.retention }}::interval
        ORDER BY finished_at LIMIT {{ bind.most }} FOR UPDATE SKIP LOCKED
    ))
    RETURNING id
),

logs AS (
    DELETE FROM spotter_private.task_logs WHERE task_id = ANY(ARRAY(SELECT id FROM tasks))
),

used_keys AS (
    DELETE FROM spotter_private.idempotency_keys WHERE task_id = ANY(ARRAY(SELECT id FROM tasks))
),

events AS (
    DELETE FROM spotter_private.handled_events
    WHERE id = ANY(ARRAY(
        SELECT id FROM spotter_private.handled_events
        WHERE handled_at < coalesce({{ bind.now }}, spotter.now()) - {{ bind.retention }}::interval
        ORDER BY handled_at LIMIT {{ bind.most }} FOR UPDATE SKIP LOCKED
    ))
    RETURNING id
),

gone AS (
    DELETE FROM spotter_private.watchers WHERE expires_at < clock_timestamp()
),

unread AS (
    DELETE FROM spotter_private.task_updates
    WHERE watcher_id NOT IN (SELECT id FROM spotter_private.watchers)
)

SELECT greatest((SELECT count(*) FROM tasks), (SELECT count(*) FROM events))
