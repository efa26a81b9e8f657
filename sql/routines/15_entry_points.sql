-- How SQL emits and enqueues. These run with the caller's rights, so that they can tell who it is.
-- Their bodies are bound when they are created, so the caller needs no access to the private schema.

-- Does nothing. The right to call it is the right to emit and enqueue as `core`.
CREATE OR REPLACE FUNCTION spotter.may_act_as_core() RETURNS boolean
LANGUAGE sql STABLE RETURN TRUE;

CREATE OR REPLACE FUNCTION spotter_private.permitted(app text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF app = 'core' AND NOT has_function_privilege('spotter.may_act_as_core()', 'EXECUTE') THEN
        RAISE insufficient_privilege USING MESSAGE = format(
            'the role %I may emit and enqueue for apps, but not for core', current_user
        );
    END IF;
    RETURN app;
END $$;

CREATE OR REPLACE FUNCTION spotter.emit(
    emitter text,
    identifier text,
    data jsonb DEFAULT '{}',
    target_user_id text DEFAULT NULL,
    target_location_folder_id text DEFAULT NULL,
    target_location_object_key text DEFAULT NULL
) RETURNS bigint
LANGUAGE sql
RETURN spotter_private.add_event(
    spotter_private.permitted(emitter), identifier, data,
    target_user_id, target_location_folder_id, target_location_object_key
);

CREATE OR REPLACE FUNCTION spotter.enqueue_many(
    app text,
    task text,
    items jsonb,
    delay interval DEFAULT NULL,
    idempotency_keys text[] DEFAULT NULL,
    on_complete jsonb DEFAULT NULL,
    on_progress jsonb DEFAULT NULL
) RETURNS bigint[]
LANGUAGE sql
RETURN spotter_private.add_tasks(
    spotter_private.permitted(app), task, items, delay, idempotency_keys, on_complete, on_progress
);

CREATE OR REPLACE FUNCTION spotter.enqueue(
    app text,
    task text,
    data jsonb DEFAULT '{}',
    delay interval DEFAULT NULL,
    idempotency_key text DEFAULT NULL,
    on_complete jsonb DEFAULT NULL,
    on_progress jsonb DEFAULT NULL
) RETURNS bigint
LANGUAGE sql
RETURN (spotter.enqueue_many(
    app, task, jsonb_build_array(data), delay,
    CASE WHEN idempotency_key IS NOT NULL THEN ARRAY[idempotency_key] END,
    on_complete, on_progress
))[1];
