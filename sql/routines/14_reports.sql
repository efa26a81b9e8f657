-- What an attempt reports. Each function acts only on a task that the named lease still holds.

-- Records final outcomes, with the children and events that they cause, and ends the leases in
-- `spent`. Returns the tasks whose outcome was refused.
CREATE OR REPLACE FUNCTION spotter_private.finish_tasks(
    ids bigint[], leases bigint[], results jsonb, errors jsonb, children jsonb, events jsonb,
    spent bigint[], clock timestamptz
) RETURNS bigint[]
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    accepted bigint[];
    refused bigint[] := '{}';
BEGIN
    clock := coalesce(clock, spotter.now());
    WITH removed AS (
        DELETE FROM spotter_private.queue AS task
        USING ROWS FROM (
            unnest(ids), unnest(leases), jsonb_array_elements(results), jsonb_array_elements(errors)
        ) AS outcome (id, lease, result, error)
        WHERE task.id = outcome.id AND task.lease_id = outcome.lease
        RETURNING
            task.id, task.created_at, CASE WHEN task.refusal IS NULL THEN task.started_at END,
            clock, task.kind_id, task.attempts,
            CASE WHEN jsonb_typeof(outcome.error) = 'object' THEN 'failed' ELSE 'succeeded' END,
            task.data, task.invocation, task.chains, task.targets,
            CASE WHEN jsonb_typeof(outcome.result) <> 'null' THEN outcome.result END,
            CASE WHEN jsonb_typeof(outcome.error) = 'object' THEN outcome.error END,
            task.progress, task.history, task.setbacks
    ), recorded AS (
        INSERT INTO spotter_private.finished_tasks SELECT * FROM removed RETURNING id
    )
    SELECT ARRAY(SELECT id FROM recorded) INTO accepted;

    IF cardinality(accepted) < cardinality(ids) THEN
        refused := ARRAY(SELECT unnest(ids) EXCEPT SELECT unnest(accepted));
    END IF;
    IF children <> '[]' THEN
        WITH made AS (
            SELECT nextval('spotter_private.queue_id_seq') AS id, *
            FROM spotter_private.new_tasks(children) WHERE parent <> ALL(refused)
        )
        INSERT INTO spotter_private.queue (
            id, created_at, run_at, delayed, kind_id, depth, data, invocation, chains, refusal, targets
        )
        SELECT
            child.id, clock, coalesce(clock + child.delay, statement_timestamp()), child.delay IS NOT NULL,
            child.kind_id, child.depth, child.data, child.invocation, child.chains, child.refusal,
            (SELECT targets FROM spotter_private.finished_tasks WHERE id = child.parent)
        FROM made AS child
        WHERE child.key IS NULL OR child.id IN (
            SELECT unnest(spotter_private.take_keys(array_agg(kind_id), array_agg(key), array_agg(id)))
            FROM made WHERE key IS NOT NULL
        );
    END IF;
    IF events <> '[]' THEN
        INSERT INTO spotter_private.pending_events (
            created_at, depth, emitter_id, event_identifier, data,
            target_user_id, target_location_folder_id, target_location_object_key
        )
        SELECT clock, depth, emitter, identifier, data, "user", folder, object
        FROM jsonb_to_recordset(events) AS event (
            parent bigint, depth integer, emitter text, identifier text, data jsonb,
            "user" text, folder text, object text
        )
        WHERE event.parent <> ALL(refused);
        PERFORM spotter_private.wake_workers();
    END IF;

    DELETE FROM spotter_private.leases WHERE id = ANY(spent);
    PERFORM spotter_private.publish(accepted);
    RETURN refused;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.report_progress(
    task bigint, lease bigint, report jsonb, children jsonb, clock timestamptz
) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    its_targets jsonb;
BEGIN
    UPDATE spotter_private.queue SET progress = report WHERE id = task AND lease_id = lease
    RETURNING targets INTO its_targets;
    IF NOT FOUND THEN
        RETURN FALSE;
    END IF;
    INSERT INTO spotter_private.queue (
        created_at, kind_id, depth, data, invocation, chains, refusal, targets
    )
    SELECT coalesce(clock, spotter.now()), kind_id, depth, data, invocation, chains, refusal, its_targets
    FROM spotter_private.new_tasks(children);
    PERFORM spotter_private.publish(ARRAY[task], 'task_progress');
    RETURN TRUE;
END $$;

-- Whether the lease holds the task. If so, it does until this transaction ends.
CREATE OR REPLACE FUNCTION spotter_private.hold_lease(task bigint, lease bigint) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM FROM spotter_private.queue WHERE id = task AND lease_id = lease FOR NO KEY UPDATE;
    RETURN FOUND;
END $$;

-- Keeps a task's last 200 lines. A line is not worth waiting for the disk.
CREATE OR REPLACE FUNCTION spotter_private.report_log(task bigint, lease bigint, new_entry jsonb)
RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    new_line bigint;
BEGIN
    IF NOT spotter_private.hold_lease(task, lease) THEN
        RETURN FALSE;
    END IF;
    SET LOCAL synchronous_commit = off;
    SELECT coalesce(max(line), 0) + 1 INTO new_line FROM spotter_private.task_logs WHERE task_id = task;
    INSERT INTO spotter_private.task_logs VALUES (task, new_line, new_entry);
    DELETE FROM spotter_private.task_logs WHERE task_id = task AND line = new_line - 200;
    RETURN TRUE;
END $$;
