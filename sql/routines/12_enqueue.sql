CREATE OR REPLACE FUNCTION spotter_private.declared_kind(app text, task text) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
    kind integer := (
        SELECT id FROM spotter_private.task_kinds
        WHERE owner_id = app AND identifier = task AND declared
    );
BEGIN
    IF kind IS NOT NULL THEN
        RETURN kind;
    ELSIF EXISTS (SELECT FROM spotter_private.apps WHERE slug = app) THEN
        RAISE no_data_found USING MESSAGE = format('the app %L declares no task %L', app, task);
    END IF;
    RAISE no_data_found USING MESSAGE = format('no app %L is installed', app);
END $$;

-- Checks what SQL can of a chain. A bad condition or template fails the child that it belongs to.
CREATE OR REPLACE FUNCTION spotter_private.check_chain(app text, chain jsonb) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
    link jsonb;
BEGIN
    IF jsonb_typeof(chain) <> 'array' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a chain must be a JSON list';
    END IF;
    FOR link IN SELECT jsonb_array_elements(chain) LOOP
        PERFORM spotter_private.declared_kind(app, link ->> 'taskIdentifier');
        IF link - '{taskIdentifier,condition,dataTemplate,onComplete}'::text[] <> '{}' THEN
            RAISE invalid_parameter_value USING MESSAGE =
                'a chain entry has only taskIdentifier, condition, dataTemplate and onComplete';
        END IF;
        PERFORM spotter_private.check_chain(app, link -> 'onComplete');
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.max_delay_days() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 3650';

CREATE OR REPLACE FUNCTION spotter_private.max_key_length() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 512';

-- Gives each free key to its new task. Returns, for each, the task that holds its key.
CREATE OR REPLACE FUNCTION spotter_private.take_keys(kinds integer[], keys text[], fresh_ids bigint[])
RETURNS bigint[]
LANGUAGE plpgsql SET jit = off SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    holders bigint[];
BEGIN
    LOOP
        INSERT INTO spotter_private.idempotency_keys (kind_id, key, task_id)
        SELECT * FROM unnest(kinds, keys, fresh_ids) AS given (kind, key, id)
        WHERE given.key IS NOT NULL
        ORDER BY given.kind, given.key, given.id -- One order for all, so that two cannot deadlock.
        ON CONFLICT DO NOTHING;
        holders := ARRAY(
            SELECT CASE WHEN given.key IS NULL THEN given.id ELSE (
                SELECT used.task_id FROM spotter_private.idempotency_keys AS used
                WHERE used.kind_id = given.kind AND used.key = given.key
            ) END
            FROM unnest(kinds, keys, fresh_ids) AS given (kind, key, id)
        );
        -- A null is a key that a cancellation freed between the two statements.
        EXIT WHEN array_position(holders, NULL) IS NULL;
    END LOOP;
    RETURN holders;
END $$;

-- One task for each element of the list `items`. Returns their ids in order; where a key was
-- used before, the id is that of the earlier task.
CREATE OR REPLACE FUNCTION spotter_private.add_tasks(
    app text,
    task text,
    items jsonb,
    delay interval DEFAULT NULL,
    idempotency_keys text[] DEFAULT NULL,
    on_complete jsonb DEFAULT NULL,
    on_progress jsonb DEFAULT NULL
) RETURNS bigint[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    kind integer := spotter_private.declared_kind(app, task);
    is_delayed boolean := coalesce(delay > '0', FALSE);
    its_chains jsonb;
    its_invocation jsonb := CASE app
        WHEN 'core' THEN '{"kind": "system_action", "invokeContext": {}}'
        ELSE jsonb_build_object(
            'kind', 'app_action', 'invokeContext', jsonb_build_object('requestId', gen_random_uuid())
        )
    END;
    fresh_ids bigint[];
    task_ids bigint[];
BEGIN
    IF jsonb_typeof(items) IS DISTINCT FROM 'array' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'items must be a JSON list';
    ELSIF delay NOT BETWEEN '0' AND make_interval(days => spotter_private.max_delay_days()) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'the delay must be from 0 to %s days', spotter_private.max_delay_days()
        );
    ELSIF cardinality(idempotency_keys) <> jsonb_array_length(items) THEN
        RAISE invalid_parameter_value USING MESSAGE = 'give one idempotency key for each item';
    END IF;
    IF on_complete IS NOT NULL OR on_progress IS NOT NULL THEN
        its_chains := spotter_private.checked_data(jsonb_build_object(
            'onComplete', coalesce(on_complete, '[]'), 'onProgress', coalesce(on_progress, '[]')
        ));
        PERFORM spotter_private.check_chain(app, chain.value) FROM jsonb_each(its_chains) AS chain;
    END IF;

    fresh_ids := ARRAY(
        SELECT nextval('spotter_private.queue_id_seq') FROM generate_series(1, jsonb_array_length(items))
    );
    task_ids := fresh_ids;
    IF idempotency_keys IS NOT NULL THEN
        IF EXISTS (
            SELECT FROM unnest(idempotency_keys) AS key
            WHERE length(key) NOT BETWEEN 1 AND spotter_private.max_key_length()
        ) THEN
            RAISE invalid_parameter_value USING MESSAGE = format(
                'an idempotency key has 1 to %s characters', spotter_private.max_key_length()
            );
        END IF;
        task_ids := spotter_private.take_keys(
            array_fill(kind, ARRAY[cardinality(fresh_ids)]), idempotency_keys, fresh_ids
        );
    END IF;

    INSERT INTO spotter_private.queue (
        id, created_at, run_at, delayed, kind_id, depth, data, invocation, chains
    )
    SELECT
        item.id, (SELECT spotter.now()),
        (SELECT CASE WHEN is_delayed THEN spotter.now() + delay ELSE statement_timestamp() END),
        is_delayed, kind, (SELECT spotter_private.depth() + 1),
        spotter_private.checked_data(item.data),
        CASE
            WHEN app = 'core' AND item.key IS NOT NULL THEN jsonb_set(
                its_invocation, '{invokeContext,idempotencyData}', jsonb_build_object('key', item.key)
            )
            ELSE its_invocation
        END,
        its_chains
    FROM ROWS FROM (
        jsonb_array_elements(items), unnest(fresh_ids), unnest(task_ids), unnest(idempotency_keys)
    ) AS item (data, fresh_id, id, key)
    WHERE item.id = item.fresh_id;
    RETURN task_ids;
END $$;

-- Adds a system task unless one of its kind is waiting or running. Returns its id, or null.
CREATE OR REPLACE FUNCTION spotter_private.enqueue_unless_present(task text) RETURNS bigint
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    kind integer := spotter_private.declared_kind('core', task);
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('spotter enqueue'), kind);
    IF EXISTS (SELECT FROM spotter_private.queue WHERE kind_id = kind) THEN
        RETURN NULL;
    END IF;
    RETURN spotter.enqueue('core', task);
END $$;

-- Reads the list of tasks that triggers, chains or handlers produced in Python.
CREATE OR REPLACE FUNCTION spotter_private.new_tasks(list jsonb) RETURNS TABLE (
    kind_id integer, parent bigint, depth integer,
    data jsonb, invocation jsonb, chains jsonb, targets jsonb, refusal jsonb, delay interval, key text
)
LANGUAGE sql STABLE AS $$
    SELECT
        (SELECT id FROM spotter_private.task_kinds WHERE owner_id = task.owner AND identifier = task.name),
        task.parent, task.depth, task.data, task.invocation, task.chains, task.targets, task.refusal,
        make_interval(secs => task.delay), task.key
    FROM jsonb_to_recordset(list) AS task (
        owner text, name text, parent bigint, depth integer,
        data jsonb, invocation jsonb, chains jsonb, targets jsonb, refusal jsonb, delay float8, key text
    )
$$;
