-- Starting, reading and steering tasks.

-- name: enqueue
-- One task for each item of a list.
SELECT spotter.enqueue_many(
    {{ bind.app }}, {{ bind.task }}, {{ bind.data }}::jsonb, {{ bind.delay }}::interval,
    {{ bind.idempotency_keys }}::text[], {{ bind.on_complete }}::jsonb, {{ bind.on_progress }}::jsonb
)

-- name: enqueue_unless_present
-- A system task, unless one of its kind is waiting or running.
SELECT spotter_private.enqueue_unless_present({{ bind.task }})

-- name: add
-- The tasks that triggers made.
INSERT INTO spotter_private.queue (
    created_at, kind_id, depth, data, invocation, chains, targets, refusal
)
SELECT
    (SELECT coalesce({{ bind.now }}::timestamptz, spotter.now())),
    kind_id, depth, data, invocation, chains, targets, refusal
FROM spotter_private.new_tasks({{ bind.tasks }}::jsonb)
RETURNING id

-- name: get
-- One task, with its logs.
SELECT * FROM spotter.tasks WHERE id = {{ bind.id }}

-- name: status
-- One task's status.
SELECT status FROM spotter.tasks WHERE id = {{ bind.id }}

-- name: find_kinds
-- The kinds of one app, or of one name; a null matches all.
SELECT array_agg(id) FROM spotter_private.task_kinds
WHERE coalesce(owner_id = {{ bind.app }}, TRUE) AND coalesce(identifier = {{ bind.task }}, TRUE)

-- name: latest
-- The latest tasks. Ids are picked from the tables, so logs are built only for the rows shown.
WITH latest AS (
    (
        SELECT id FROM spotter_private.queue
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[]) AND id < coalesce({{ bind.after_id }}::bigint, 9223372036854775807)
            AND coalesce({{ bind.status }}::text, 'queued') IN ('queued', 'running')
            AND coalesce((lease_id IS NULL) = ({{ bind.status }} = 'queued'), TRUE)
        ORDER BY id DESC LIMIT {{ bind.limit }}
    )
    UNION ALL
    (
        SELECT id FROM spotter_private.finished_tasks
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[]) AND id < coalesce({{ bind.after_id }}::bigint, 9223372036854775807)
            AND coalesce({{ bind.status }} = 'succeeded', TRUE) AND status = 'succeeded'
        ORDER BY id DESC LIMIT {{ bind.limit }}
    )
    UNION ALL
    (
        SELECT id FROM spotter_private.finished_tasks
        WHERE
            kind_id = ANY({{ bind.kinds }}::integer[]) AND id < coalesce({{ bind.after_id }}::bigint, 9223372036854775807)
            AND coalesce({{ bind.status }} = status, TRUE) AND status <> 'succeeded'
        ORDER BY id DESC LIMIT {{ bind.limit }}
    )
)

SELECT * FROM spotter.tasks
WHERE id = ANY(ARRAY(SELECT id FROM latest ORDER BY id DESC LIMIT {{ bind.limit }}))
ORDER BY id DESC

-- name: backlog
-- For each kind: how many tasks wait and run, and the longest wait in seconds.
SELECT
    kind.owner_id, kind.identifier,
    count(task.id) - count(task.lease_id) AS queued,
    count(task.lease_id) AS running,
    greatest(date_part('epoch', spotter.now() - min(task.run_at) FILTER (WHERE task.lease_id IS NULL)), 0) AS oldest_wait,
    (SELECT app.paused FROM spotter_private.apps AS app WHERE app.slug = kind.owner_id) AS paused
FROM spotter_private.task_kinds AS kind
LEFT JOIN spotter_private.queue AS task ON kind.id = task.kind_id
WHERE kind.declared
GROUP BY kind.id

-- name: held_up
-- For each kind: the tasks that keep being set back, since when, and the most retried one's error.
SELECT
    kind.owner_id, kind.identifier,
    count(*) AS tasks,
    max(task.setbacks) AS setbacks,
    min(task.created_at) AS since,
    date_part('epoch', spotter.now() - min(task.created_at)) AS seconds,
    (array_agg(task.setback_error ->> 'message' ORDER BY task.setbacks DESC))[1] AS error
FROM spotter_private.task_kinds AS kind
INNER JOIN spotter_private.queue AS task ON kind.id = task.kind_id
WHERE kind.owner_id = 'core' AND task.setback_error IS NOT NULL
GROUP BY kind.id
ORDER BY kind.identifier

-- name: retry
-- Moves one failed or cancelled task, or all of some kinds, back to the queue.
WITH ended AS (
    DELETE FROM spotter_private.finished_tasks AS task
    USING spotter_private.task_kinds AS kind
    WHERE
        task.status <> 'succeeded' AND task.kind_id = kind.id AND kind.declared
        AND ({{ bind.id }}::bigint IS NULL OR task.id = {{ bind.id }})
        AND ({{ bind.kinds }}::integer[] IS NULL OR kind.id = ANY({{ bind.kinds }}))
        AND task.status = {{ bind.status }}
        AND NOT coalesce(task.attempts = 0 AND task.error ->> 'code' = {{ bind.unrunnable }}, FALSE)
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

-- name: cancel
-- Ends a queued or running task.
SELECT spotter_private.cancel_tasks(ARRAY[{{ bind.id }}::bigint])

-- name: read_updates
-- Takes a watcher's updates, and keeps it alive without writing on every call.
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

-- name: unwatch
-- Removes a watcher.
DELETE FROM spotter_private.watchers WHERE id = {{ bind.watcher }}
