-- Takes this watcher's updates, and keeps it alive without writing on every call.
WITH alive AS (
    INSERT INTO spotter_private.watchers (id, expires_at, owner_id, task_id)
    SELECT {{ bind.watcher }}, clock_timestamp() + interval '5 minutes', {{ bind.app }}::text, {{ bind.task }}::bigint
    WHERE NOT EXISTS (
        SELECT 1 FROM spotter_private.watchers
        WHERE id = {{ bind.watcher }} AND expires_at > clock_timestamp() + interval '4 minutes'
    )
    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
),

taken AS (
    DELETE FROM spotter_private.task_updates
    WHERE watcher_id = {{ bind.watcher }} AND id = ANY(ARRAY(
        SELECT id FROM spotter_private.task_updates
        WHERE watcher_id = {{ bind.watcher }} ORDER BY id LIMIT 1000
    ))
    RETURNING id, body
)

SELECT body FROM taken ORDER BY id
