-- The system log's entries for one attempt. The latest attempt's are derived, never stored.
CREATE OR REPLACE FUNCTION spotter_private.attempt_log(
    attempt integer, started_at timestamptz, ended_at timestamptz, ending text, error jsonb
) RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT
        CASE WHEN started_at IS NULL THEN '[]' ELSE jsonb_build_array(
            jsonb_build_object('type', 'started', 'at', started_at, 'attempt', attempt)
        ) END
        || CASE WHEN ending IS NULL THEN '[]' ELSE jsonb_build_array(jsonb_strip_nulls(
            jsonb_build_object('type', ending, 'at', ended_at, 'error', error - 'details')
        )) END
$$;

CREATE OR REPLACE FUNCTION spotter_private.appended(history jsonb, entries jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_path_query_array(coalesce(history, '[]') || entries, '$[last - 49 to last]')
$$;

CREATE OR REPLACE VIEW spotter.tasks AS
SELECT
    task.id,
    kind.owner_id,
    kind.identifier AS task_identifier,
    task.status,
    task.data,
    task.invocation,
    task.attempts,
    task.result,
    task.error,
    task.progress,
    coalesce(task.history, '[]') || spotter_private.attempt_log(
        task.attempts, task.started_at, task.finished_at,
        CASE task.status WHEN 'succeeded' THEN 'success' WHEN 'failed' THEN 'error' END, task.error
    ) AS system_log,
    (
        SELECT coalesce(jsonb_agg(log.entry ORDER BY log.line), '[]')
        FROM spotter_private.task_logs AS log WHERE log.task_id = task.id
    ) AS task_log,
    task.targets ->> 'userId' AS target_user_id,
    task.targets ->> 'folderId' AS target_location_folder_id,
    task.targets ->> 'objectKey' AS target_location_object_key,
    task.created_at,
    task.run_at,
    task.started_at,
    task.finished_at,
    coalesce(task.setbacks, 0) AS setbacks
FROM (
    SELECT
        id, kind_id, CASE WHEN lease_id IS NULL THEN 'queued' ELSE 'running' END AS status,
        data, invocation, attempts, NULL::jsonb AS result, setback_error AS error, progress, history,
        targets, created_at, run_at, started_at, NULL::timestamptz AS finished_at, setbacks
    FROM spotter_private.queue
    UNION ALL
    SELECT
        id, kind_id, status,
        data, invocation, attempts, result, error, progress, history,
        targets, created_at, NULL::timestamptz AS run_at, started_at, finished_at, setbacks
    FROM spotter_private.finished_tasks
) AS task
LEFT JOIN spotter_private.task_kinds AS kind ON task.kind_id = kind.id;

-- Tells each watcher of these tasks' present state. With no watcher it reads no task.
CREATE OR REPLACE FUNCTION spotter_private.publish(task_ids bigint[], update_type text DEFAULT NULL)
RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    IF EXISTS (SELECT FROM spotter_private.watchers WHERE expires_at > clock_timestamp()) THEN
        INSERT INTO spotter_private.task_updates (watcher_id, body)
        SELECT watcher.id, jsonb_build_object(
            'type', coalesce(update_type, CASE task.status
                WHEN 'running' THEN 'task_started'
                WHEN 'queued' THEN 'task_requeued'
                WHEN 'succeeded' THEN 'task_completed'
                ELSE 'task_failed'
            END),
            'at', clock_timestamp(), 'taskId', task.id, 'ownerId', task.owner_id,
            'taskIdentifier', task.task_identifier, 'status', task.status,
            'attempts', task.attempts, 'progress', task.progress, 'error', task.error
        )
        FROM spotter.tasks AS task
        INNER JOIN spotter_private.watchers AS watcher
            ON watcher.expires_at > clock_timestamp()
            AND coalesce(watcher.owner_id = task.owner_id, TRUE)
            AND coalesce(watcher.task_id = task.id, TRUE)
        WHERE task.id = ANY(task_ids)
        ORDER BY task.id;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.max_depth() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 50';

CREATE OR REPLACE FUNCTION spotter_private.max_attempts() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 5';

-- However tasks were added: wake the workers, and tell the apps that asked to know.
CREATE OR REPLACE FUNCTION spotter_private.announce_tasks() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM spotter_private.wake_workers() FROM added LIMIT 1;
    IF FOUND AND EXISTS (
        SELECT FROM spotter_private.apps
        WHERE enabled AND subscriptions && '{core:serverless_task_enqueued,core:docker_task_enqueued}'
    ) THEN
        INSERT INTO spotter_private.pending_events (
            created_at, depth, emitter_id, event_identifier, data
        )
        SELECT added.created_at, added.depth, 'core', event.identifier, jsonb_build_object(
            'innerTaskId', added.id, 'appIdentifier', kind.owner_id,
            'taskIdentifier', kind.identifier, 'workerIdentifier', kind.handler
        )
        FROM added
        INNER JOIN spotter_private.task_kinds AS kind ON added.kind_id = kind.id
        INNER JOIN (
            VALUES ('runtime', 'serverless_task_enqueued'), ('docker', 'docker_task_enqueued')
        ) AS event (executor, identifier) ON kind.executor = event.executor
        WHERE added.depth <= spotter_private.max_depth()
            AND spotter_private.has_subscribers(event.identifier)
        ORDER BY added.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT ON spotter_private.queue
REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_tasks();

-- Returns the tasks that were still queued or running. A running one's reports are then refused.
CREATE OR REPLACE FUNCTION spotter_private.cancel_tasks(task_ids bigint[]) RETURNS bigint[]
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    cancelled bigint[];
BEGIN
    WITH removed AS (
        DELETE FROM spotter_private.queue WHERE id = ANY(task_ids) RETURNING *
    ), recorded AS (
        INSERT INTO spotter_private.finished_tasks (
            id, created_at, started_at, finished_at, kind_id, attempts, status,
            data, invocation, chains, targets, progress, history, setbacks
        )
        SELECT
            id, created_at, started_at, spotter.now(), kind_id, attempts, 'cancelled',
            data, invocation, chains, targets, progress, history, setbacks
        FROM removed
    ), freed AS (
        DELETE FROM spotter_private.idempotency_keys WHERE task_id = ANY(ARRAY(SELECT id FROM removed))
    )
    SELECT ARRAY(SELECT id FROM removed) INTO cancelled;
    PERFORM spotter_private.publish(cancelled);
    RETURN cancelled;
END $$;
