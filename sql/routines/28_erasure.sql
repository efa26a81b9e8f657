-- Erasing all that Spotter holds about a trainee or a studio.

-- An id as JSON may hold it: as text or, if it is a whole number, as that too.
CREATE OR REPLACE FUNCTION spotter_private.id_spellings(id text) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN jsonb_build_array(id) || CASE WHEN id ~ '^[1-9][0-9]{0,18}$' THEN jsonb_build_array(id::numeric) ELSE '[]' END;

-- Deletes the events and tasks that match `about`, and the tasks that their chains made. Each is
-- shown to `about` as an invocation shows its event. Work that is over is matched with `once_over`.
CREATE OR REPLACE FUNCTION spotter_private.forget_work(about jsonpath, vars jsonb, once_over jsonb) RETURNS bigint
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    ids bigint[] := '{}';
    newest bigint[];
    pending bigint;
    handled bigint;
BEGIN
    DELETE FROM spotter_private.pending_events
    WHERE jsonb_path_exists(jsonb_build_object('eventIdentifier', event_identifier, 'eventData', data), about, vars);
    GET DIAGNOSTICS pending = ROW_COUNT;
    DELETE FROM spotter_private.handled_events
    WHERE jsonb_path_exists(jsonb_build_object('eventIdentifier', event_identifier, 'eventData', data), about, once_over);
    GET DIAGNOSTICS handled = ROW_COUNT;

    newest := ARRAY(
        SELECT id FROM spotter.tasks
        WHERE jsonb_path_exists(
            jsonb_build_array(
                jsonb_build_object('eventIdentifier', task_identifier, 'eventData', data), invocation, result, error, progress
            ),
            about, CASE WHEN finished_at IS NULL THEN vars ELSE once_over END
        )
    );
    WHILE newest <> '{}' LOOP
        ids := ids || newest;
        newest := ARRAY(
            SELECT id FROM spotter.tasks
            WHERE (invocation #> '{invokeContext,parentTask,id}' IN (SELECT to_jsonb(unnest(newest)))) IS TRUE
        );
    END LOOP;
    DELETE FROM spotter_private.queue WHERE id = ANY(ids);
    DELETE FROM spotter_private.finished_tasks WHERE id = ANY(ids);
    DELETE FROM spotter_private.task_logs WHERE task_id = ANY(ids);
    DELETE FROM spotter_private.idempotency_keys WHERE task_id = ANY(ids);
    DELETE FROM spotter_private.task_updates WHERE (body ->> 'taskId')::bigint = ANY(ids);
    RETURN pending + handled + cardinality(ids);
END $$;

-- Deletes from every table that has the studio's column, and the trainee's if one is given. The
-- tables are looked up, so that one which is added later is covered.
CREATE OR REPLACE FUNCTION spotter_private.forget_rows(studio_id text, client_id text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    holder regclass;
    deleted bigint;
    total bigint := 0;
BEGIN
    FOR holder IN
        SELECT attrelid FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE relnamespace = 'spotter_private'::regnamespace AND relkind = 'r'
            AND attname = CASE WHEN client_id IS NULL THEN 'studio_id' ELSE 'client_id' END
        ORDER BY relname
    LOOP
        EXECUTE format('DELETE FROM %s WHERE studio_id = $1%s', holder, CASE WHEN client_id IS NOT NULL THEN ' AND client_id = $2' END)
        USING studio_id, client_id;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        total := total + deleted;
    END LOOP;
    RETURN total;
END $$;

-- Both return how many records they erased, so that a mistyped id shows.
CREATE OR REPLACE FUNCTION spotter.forget_client(studio_id text, client_id text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    vars jsonb := jsonb_build_object(
        'studio', spotter_private.id_spellings(studio_id), 'client', spotter_private.id_spellings(client_id), 'subjects', '[]'::jsonb
    );
    subjects jsonb;
    work bigint;
BEGIN
    IF studio_id IS NULL OR client_id IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'spotter.forget_client needs a studio and a trainee';
    END IF;
    PERFORM spotter_private.lock_studio(studio_id);
    PERFORM spotter_private.lock_sources();
    IF spotter_private.trainee_exists(studio_id, client_id) AND spotter_private.studio_exists(studio_id) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'studio %L still has the trainee %L, so the next sweep would start again: delete them first', studio_id, client_id
        );
    END IF;
    subjects := to_jsonb(ARRAY(
        SELECT i.entity FROM spotter_private.items AS i WHERE (i.studio_id, i.client_id) = ($1, $2)
        UNION
        SELECT r.entity FROM spotter_private.runs AS r WHERE (r.studio_id, r.client_id) = ($1, $2)
    ));
    -- A form's id may also be that of another trainee's subscription, so it never ends waiting work.
    work := spotter_private.forget_work(
        '$.** ? (
            (@.studioId == $studio[*] || @.studio_id == $studio[*]) && (@.clientId == $client[*] || @.client_id == $client[*])
            || @.eventData.studioId == $studio[*] && (
                @.eventIdentifier like_regex "^(client|coaches)_changed$" && @.eventData.id == $client[*]
                || @.eventIdentifier like_regex "^(form_|subscription_)" && @.eventData.id == $subjects[*]
            )
        )',
        vars, vars || jsonb_build_object('subjects', subjects)
    );
    DELETE FROM spotter_private.item_history AS h
    WHERE h.studio_id = $1
        AND h.item_id = ANY(ARRAY(SELECT i.id FROM spotter_private.items AS i WHERE (i.studio_id, i.client_id) = ($1, $2)));
    RETURN work + spotter_private.forget_rows(studio_id, client_id);
END $$;

CREATE OR REPLACE FUNCTION spotter.forget_studio(studio_id text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    vars jsonb := jsonb_build_object('studio', spotter_private.id_spellings(studio_id));
BEGIN
    IF studio_id IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'spotter.forget_studio needs a studio';
    END IF;
    PERFORM spotter_private.lock_studio(studio_id);
    PERFORM spotter_private.lock_sources();
    IF spotter_private.studio_exists(studio_id) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'the studio %L is still live, so the next sweep would start again: delete it first', studio_id
        );
    END IF;
    UPDATE spotter_private.sweeps
    SET failures = jsonb_path_query_array(failures, '$[*] ? (!(@.studioId == $studio[*]))', vars)
    WHERE failures @> jsonb_build_array(jsonb_build_object('studioId', $1));
    RETURN spotter_private.forget_work('$.** ? (@.studioId == $studio[*] || @.studio_id == $studio[*])', vars, vars)
        + spotter_private.forget_rows(studio_id, NULL);
END $$;
