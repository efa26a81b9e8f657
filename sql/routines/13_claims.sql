-- What workers call. A queue swings between empty and huge faster than its statistics follow,
-- so these functions fix their plans: every row is reached through an index.

CREATE OR REPLACE FUNCTION spotter_private.is_due(run_at timestamptz, delayed boolean, clock timestamptz)
RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT run_at <= greatest(clock, statement_timestamp()) AND (NOT delayed OR run_at <= clock)
$$;

-- Changes whenever `spotter migrate` writes what is installed.
CREATE OR REPLACE FUNCTION spotter_private.installation_stamp() RETURNS text
LANGUAGE plpgsql STABLE SET enable_seqscan = on AS $$
BEGIN
    RETURN (SELECT xmin::text FROM spotter_private.installation);
END $$;

-- For each lane, a place before all its waiting tasks. It is a second ago at the latest, since
-- transactions commit a little out of order.
CREATE OR REPLACE FUNCTION spotter_private.queue_floors(kinds integer[], suspects boolean[], clock timestamptz)
RETURNS TABLE (after_at timestamptz, after_id bigint, is_due boolean)
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    latest timestamptz := statement_timestamp() - interval '1 s';
BEGIN
    RETURN QUERY
    SELECT
        least(head.run_at, latest),
        CASE WHEN head.run_at <= latest THEN head.id - 1 ELSE 0 END,
        spotter_private.is_due(head.run_at, head.delayed, coalesce(clock, spotter.now())) IS TRUE
    FROM unnest(kinds, suspects) WITH ORDINALITY AS lane (kind, suspect, number)
    LEFT JOIN LATERAL (
        SELECT task.run_at, task.id, task.delayed FROM spotter_private.queue AS task
        WHERE task.kind_id = lane.kind AND task.suspect = lane.suspect AND task.lease_id IS NULL
        ORDER BY task.run_at, task.id LIMIT 1
    ) AS head ON TRUE
    ORDER BY lane.number;
END $$;

-- Claims a batch, under one new lease, for each wish {kind, suspect, most, after_at, after_id}.
-- `after_*` is where the last batch ended, which spares a walk over dead index entries.
-- A worker that has not seen the present installation gets nothing.
CREATE OR REPLACE FUNCTION spotter_private.claim_tasks(
    wishes jsonb, worker_name text, lease_time interval, clock timestamptz, stamp text
) RETURNS TABLE (
    wish_number bigint, lease bigint, last_at timestamptz, last_id bigint, ids bigint[],
    attempt_numbers integer[], depths integer[], data_texts text[], invocation_texts text[],
    chain_texts text[], refusal_texts text[], setback_counts integer[]
)
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    wish record;
    places tid[];
    began timestamptz;
BEGIN
    IF stamp IS DISTINCT FROM spotter_private.installation_stamp() THEN
        RETURN;
    END IF;
    clock := coalesce(clock, spotter.now());
    FOR wish IN
        SELECT asked.*, kind.exclusive
        FROM ROWS FROM (
            jsonb_to_recordset(wishes)
            AS (kind integer, suspect boolean, most integer, after_at timestamptz, after_id bigint)
        ) WITH ORDINALITY AS asked
        INNER JOIN spotter_private.task_kinds AS kind ON asked.kind = kind.id
        INNER JOIN spotter_private.apps AS app ON kind.owner_id = app.slug AND app.enabled AND NOT app.paused
    LOOP
        IF wish.exclusive THEN -- The queue first: among leases, too, the dead pile up.
            CONTINUE WHEN NOT EXISTS (
                SELECT FROM spotter_private.queue
                WHERE kind_id = wish.kind AND suspect = wish.suspect
                    AND (run_at, id) > (wish.after_at, wish.after_id)
            ) OR EXISTS (SELECT FROM spotter_private.leases WHERE exclusive_kind_id = wish.kind);
        END IF;

        -- A batch also ends at a megabyte of stored data, to bound the worker's memory.
        SELECT array_agg(place), array_agg(id), max(run_at)
        INTO places, ids, last_at
        FROM (
            SELECT place, id, run_at, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS bytes_before
            FROM (
                SELECT ctid AS place, id, run_at, pg_column_size(data) + pg_column_size(invocation) AS size
                FROM spotter_private.queue
                WHERE kind_id = wish.kind AND suspect = wish.suspect AND lease_id IS NULL
                    AND (run_at, id) > (wish.after_at, wish.after_id)
                    AND spotter_private.is_due(run_at, delayed, clock)
                ORDER BY run_at, id
                LIMIT wish.most
                FOR NO KEY UPDATE SKIP LOCKED
            ) AS locked
        ) AS sized
        WHERE bytes_before < 1000000;
        CONTINUE WHEN ids IS NULL;
        last_id := ids[cardinality(ids)];

        INSERT INTO spotter_private.leases (expires_at, worker, exclusive_kind_id, task_ids)
        VALUES (clock_timestamp() + lease_time, worker_name, CASE WHEN wish.exclusive THEN wish.kind END, ids)
        ON CONFLICT DO NOTHING
        RETURNING id INTO lease;
        CONTINUE WHEN lease IS NULL;
        -- This statement may be older than the end of the exclusive task before.
        began := CASE WHEN clock = statement_timestamp() THEN clock_timestamp() ELSE clock END;

        WITH claimed AS (
            UPDATE spotter_private.queue
            SET lease_id = lease, started_at = began, attempts = attempts + (refusal IS NULL)::integer
            WHERE ctid = ANY(places)
            RETURNING id, attempts, setbacks, depth, data::text, invocation::text, chains::text, CASE
                WHEN depth > spotter_private.max_depth() THEN jsonb_build_object(
                    'code', 'DEPTH_EXCEEDED', 'message', format(
                        'work caused by work passed the depth limit of %s: look for a loop of '
                        'events and triggers', spotter_private.max_depth()
                    )
                )
                ELSE refusal
            END::text AS refusal
        )
        SELECT
            array_agg(id), array_agg(attempts), array_agg(depth), array_agg(data),
            array_agg(invocation), array_agg(chains), array_agg(refusal), array_agg(setbacks)
        INTO
            ids, attempt_numbers, depths, data_texts,
            invocation_texts, chain_texts, refusal_texts, setback_counts
        FROM claimed;

        PERFORM spotter_private.publish(ids);
        wish_number := wish.ordinality - 1;
        RETURN NEXT;
    END LOOP;
END $$;

-- The heartbeat: extends the leases that still exist, and says which now holds each task.
CREATE OR REPLACE FUNCTION spotter_private.renew_leases(held bigint[], lease_time interval, tasks bigint[])
RETURNS TABLE (task bigint, lease bigint)
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    UPDATE spotter_private.leases SET expires_at = clock_timestamp() + lease_time
    WHERE id IN (SELECT id FROM spotter_private.leases WHERE id = ANY(held) FOR UPDATE SKIP LOCKED);
    RETURN QUERY SELECT id, lease_id FROM spotter_private.queue WHERE id = ANY(tasks);
END $$;

-- Whether any task of these kinds is waiting to run by itself.
CREATE OR REPLACE FUNCTION spotter_private.has_suspects(kinds integer[], clock timestamptz)
RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    clock := coalesce(clock, spotter.now());
    RETURN EXISTS (
        SELECT FROM spotter_private.task_kinds AS kind
        INNER JOIN spotter_private.apps AS app ON kind.owner_id = app.slug AND app.enabled AND NOT app.paused
        CROSS JOIN LATERAL (
            SELECT FROM spotter_private.queue
            WHERE kind_id = kind.id AND suspect AND lease_id IS NULL
                AND spotter_private.is_due(run_at, delayed, clock)
            ORDER BY run_at LIMIT 1
        ) AS waiting
        WHERE kind.id = ANY(kinds)
    );
END $$;

-- Puts tasks back, for each {id, lease, error, delay_ms, used, setback} whose lease still holds it.
-- `used` says whether that attempt counts. A run of setbacks is counted, and only its first is
-- logged. Returns the tasks put back.
CREATE OR REPLACE FUNCTION spotter_private.requeue_tasks(returns jsonb, clock timestamptz)
RETURNS bigint[]
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
    requeued bigint[];
BEGIN
    clock := coalesce(clock, spotter.now());
    WITH changed AS (
        UPDATE spotter_private.queue AS task
        SET
            lease_id = NULL,
            started_at = NULL,
            attempts = task.attempts - (NOT back.used AND task.refusal IS NULL)::integer,
            suspect = coalesce(back.suspect, task.suspect AND NOT back.used AND back.setback IS NOT TRUE),
            setbacks = CASE WHEN back.setback THEN coalesce(task.setbacks, 0) + 1 ELSE task.setbacks END,
            setback_error = CASE WHEN back.setback THEN back.error WHEN NOT back.used THEN task.setback_error END,
            refusal = coalesce(task.refusal, back.refusal),
            delayed = coalesce(back.delay_ms > 0, task.delayed),
            run_at = CASE
                WHEN back.delay_ms > 0 THEN clock + back.delay_ms * interval '1 ms'
                WHEN back.delay_ms = 0 THEN statement_timestamp()
                ELSE task.run_at
            END,
            history = CASE
                WHEN back.error IS NULL OR (back.setback AND task.setback_error IS NOT NULL) THEN task.history
                ELSE spotter_private.appended(
                    task.history,
                    spotter_private.attempt_log(task.attempts, task.started_at, clock, 'error', back.error)
                    || jsonb_build_object('type', 'requeue', 'at', clock, 'delayMs', coalesce(back.delay_ms, 0))
                )
            END
        FROM jsonb_to_recordset(returns) AS back (
            id bigint, lease bigint, error jsonb, delay_ms float8, used boolean,
            setback boolean, suspect boolean, refusal jsonb
        )
        WHERE task.id = back.id AND task.lease_id = back.lease
        RETURNING task.id
    )
    SELECT ARRAY(SELECT id FROM changed) INTO requeued;
    PERFORM spotter_private.publish(requeued);
    PERFORM spotter_private.wake_workers();
    RETURN requeued;
END $$;

-- Takes back the tasks of leases that ran out, or of a worker known to be dead. A loss uses an
-- attempt only if the task was running by itself. Returns how many tasks were taken back.
CREATE OR REPLACE FUNCTION spotter_private.reap_leases(dead_worker text, clock timestamptz)
RETURNS integer
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET lock_timeout = '2s' AS $$
DECLARE
    lost jsonb;
BEGIN
    WITH expired AS (
        DELETE FROM spotter_private.leases
        WHERE id IN (
            SELECT id FROM spotter_private.leases
            WHERE expires_at < clock_timestamp() OR worker = dead_worker
            FOR UPDATE SKIP LOCKED
        )
        RETURNING id, task_ids
    )
    SELECT jsonb_agg(jsonb_build_object(
        'id', task.id, 'lease', task.lease_id, 'used', task.suspect, 'error', loss.error,
        'suspect', NOT (loss.is_final OR kind.crash_free),
        'refusal', CASE WHEN loss.is_final THEN loss.error END
    ))
    INTO lost
    FROM expired
    CROSS JOIN LATERAL (
        SELECT * FROM spotter_private.queue
        WHERE id = ANY(expired.task_ids) AND lease_id = expired.id OFFSET 0
    ) AS task
    INNER JOIN spotter_private.task_kinds AS kind ON task.kind_id = kind.id
    CROSS JOIN LATERAL (
        SELECT
            task.suspect AND task.attempts >= spotter_private.max_attempts() AS is_final,
            jsonb_build_object(
                'code', 'LEASE_LOST', 'message', 'the process running the task died or stopped responding'
            ) AS error
    ) AS loss;
    IF lost IS NULL THEN
        RETURN 0;
    END IF;
    RETURN cardinality(spotter_private.requeue_tasks(lost, clock));
END $$;
