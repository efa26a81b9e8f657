SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA spotter;

CREATE SCHEMA spotter_migrations;

CREATE SCHEMA spotter_private;

CREATE SCHEMA spotter_source;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE spotter_private.items (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    anchor timestamp with time zone,
    snoozed_until timestamp with time zone,
    resolved_at timestamp with time zone,
    block integer,
    episode integer,
    priority integer NOT NULL,
    kept_open boolean DEFAULT false NOT NULL,
    imported boolean DEFAULT false NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text,
    status text DEFAULT 'OPEN'::text NOT NULL,
    assignee_mode text NOT NULL,
    assignee_coach_ids text[] NOT NULL,
    owner_ids text[] NOT NULL,
    pinned_coach_ids text[],
    node text,
    auto_key text,
    resolved_by text,
    title text NOT NULL,
    detail text,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    evidence jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT status_matches_times CHECK (
CASE status
    WHEN 'OPEN'::text THEN (num_nonnulls(snoozed_until, resolved_at, resolved_by) = 0)
    WHEN 'SNOOZED'::text THEN ((snoozed_until IS NOT NULL) AND (num_nonnulls(resolved_at, resolved_by) = 0))
    WHEN 'DONE'::text THEN ((snoozed_until IS NULL) AND (num_nulls(resolved_at, resolved_by) = 0))
    ELSE false
END)
);

CREATE VIEW spotter.inbox AS
 SELECT items.id,
    items.studio_id,
    items.client_id,
    items.type,
        CASE
            WHEN (items.auto_key IS NULL) THEN 'manual'::text
            ELSE 'auto'::text
        END AS source,
    items.auto_key,
    items.title,
    items.detail,
    items.priority,
    items.status,
    items.owner_ids[1] AS coach_id,
    items.owner_ids,
    items.metadata,
    items.evidence,
    items.created_at,
    items.snoozed_until,
    items.resolved_at,
    items.resolved_by,
    items.entity,
    items.block,
    items.episode,
    items.node
   FROM spotter_private.items;

CREATE FUNCTION spotter.add_item(studio_id text, client_id text, title text, detail text DEFAULT NULL::text, priority integer DEFAULT 2, coach_ids text[] DEFAULT '{}'::text[], metadata jsonb DEFAULT '{}'::jsonb) RETURNS spotter.inbox
    LANGUAGE plpgsql
    AS $$
DECLARE
    new_id bigint;
BEGIN
    IF NOT spotter_private.trainee_exists(studio_id, client_id) THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no trainee %L', studio_id, client_id);
    ELSIF coalesce(title, '') !~ '\S' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'an item needs a title';
    ELSIF priority IS NULL OR priority NOT BETWEEN 1 AND 3 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'priority must be 1, 2 or 3';
    END IF;
    INSERT INTO spotter_private.items (
        studio_id, client_id, type, title, detail, priority, metadata, created_at, kept_open,
        assignee_mode, assignee_coach_ids, pinned_coach_ids, owner_ids
    )
    VALUES (
        studio_id, client_id, 'MANUAL', title, detail, priority, coalesce(metadata, '{}'), spotter.now(), TRUE,
        'RESPONSIBLE', '{}', nullif(coach_ids, '{}'),
        spotter_private.chosen_owners(studio_id, client_id, 'RESPONSIBLE', '{}', coach_ids)
    )
    RETURNING id INTO new_id;
    RETURN spotter_private.shown(studio_id, new_id);
END $$;

CREATE FUNCTION spotter_private.queue_event(name text, studio_id text, id text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF studio_id IS NULL OR id IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = format('spotter.%s needs a studio and an id', name);
    END IF;
    RETURN spotter.emit('core', name, jsonb_build_object('studioId', studio_id, 'id', id));
END $$;

CREATE FUNCTION spotter.client_changed(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('client_changed'::text, studio_id, id);

CREATE FUNCTION spotter.close_item(studio_id text, id bigint) RETURNS spotter.inbox
    LANGUAGE plpgsql
    AS $_$
BEGIN
    PERFORM spotter_private.item_for_update(studio_id, id);
    UPDATE spotter_private.items AS i
    SET status = 'DONE', snoozed_until = NULL, resolved_by = 'coach',
        resolved_at = coalesce(i.resolved_at, spotter.now())
    WHERE i.studio_id = $1 AND i.id = $2 AND i.resolved_by IS DISTINCT FROM 'coach';
    RETURN spotter_private.shown(studio_id, id);
END $_$;

CREATE FUNCTION spotter.coaches_changed(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('coaches_changed'::text, studio_id, id);

CREATE FUNCTION spotter.day_anchor(day date) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ((day)::timestamp without time zone AT TIME ZONE 'UTC'::text);

CREATE FUNCTION spotter.day_start(day date, zone text) RETURNS timestamp with time zone
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN LEAST(((day)::timestamp without time zone AT TIME ZONE zone), (((day - '00:00:01'::interval) AT TIME ZONE zone) + '00:00:01'::interval));

CREATE FUNCTION spotter.days_between(since timestamp with time zone, until timestamp with time zone) RETURNS integer
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN (isfinite(since) AND isfinite(until)) THEN (floor(((date_part('epoch'::text, until) - date_part('epoch'::text, since)) / (86400)::double precision)))::integer ELSE NULL::integer END;

CREATE FUNCTION spotter.emit(emitter text, identifier text, data jsonb DEFAULT '{}'::jsonb, target_user_id text DEFAULT NULL::text, target_location_folder_id text DEFAULT NULL::text, target_location_object_key text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
    optional boolean;
    event_id bigint;
BEGIN
    IF emitter = 'core' THEN
        SELECT known.only_if_subscribed INTO optional
        FROM spotter_private.core_events AS known WHERE known.identifier = emit.identifier;
        IF NOT FOUND THEN
            RAISE no_data_found USING MESSAGE = format('there is no core event %L', identifier);
        ELSIF optional AND NOT spotter_private.has_subscribers(identifier) THEN
            RETURN NULL;
        END IF;
    ELSIF NOT EXISTS (SELECT FROM spotter_private.apps WHERE slug = emitter) THEN
        RAISE no_data_found USING MESSAGE = format('unknown emitter: no app %L is installed', emitter);
    ELSIF identifier IS NULL OR identifier COLLATE "C" !~ '^[a-z_]+$' OR length(identifier) > 128 THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'the event identifier %L must be 1 to 128 of a-z and _', left(identifier, 140)
        );
    END IF;
    IF greatest(
        length(target_user_id), length(target_location_folder_id), length(target_location_object_key)
    ) > 4096 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a target is longer than 4096 characters';
    END IF;

    data := spotter_private.checked_data(data);
    INSERT INTO spotter_private.pending_events (
        created_at, depth, emitter_id, event_identifier, data,
        target_user_id, target_location_folder_id, target_location_object_key
    ) VALUES (
        spotter.now(), spotter_private.depth(), emitter, identifier, data,
        target_user_id, target_location_folder_id, target_location_object_key
    ) RETURNING id INTO event_id;
    PERFORM spotter_private.wake_workers();
    RETURN event_id;
END $_$;

CREATE FUNCTION spotter.enqueue(app text, task text, data jsonb DEFAULT '{}'::jsonb, delay interval DEFAULT NULL::interval, idempotency_key text DEFAULT NULL::text, on_complete jsonb DEFAULT NULL::jsonb, on_progress jsonb DEFAULT NULL::jsonb) RETURNS bigint
    LANGUAGE sql
    AS $$
    SELECT (spotter.enqueue_many(
        app, task, jsonb_build_array(data), delay,
        CASE WHEN idempotency_key IS NOT NULL THEN ARRAY[idempotency_key] END,
        on_complete, on_progress
    ))[1]
$$;

CREATE FUNCTION spotter.enqueue_many(app text, task text, items jsonb, delay interval DEFAULT NULL::interval, idempotency_keys text[] DEFAULT NULL::text[], on_complete jsonb DEFAULT NULL::jsonb, on_progress jsonb DEFAULT NULL::jsonb) RETURNS bigint[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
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
    ELSIF delay NOT BETWEEN '0' AND '3650 days' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the delay must be from 0 to 3650 days';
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
        IF EXISTS (SELECT FROM unnest(idempotency_keys) AS key WHERE length(key) NOT BETWEEN 1 AND 512) THEN
            RAISE invalid_parameter_value USING MESSAGE = 'an idempotency key has 1 to 512 characters';
        END IF;
        INSERT INTO spotter_private.idempotency_keys (kind_id, key, task_id)
        SELECT kind, given.key, given.id FROM unnest(idempotency_keys, fresh_ids) AS given (key, id)
        WHERE given.key IS NOT NULL
        ORDER BY given.key, given.id -- One order for every caller, so that two cannot deadlock.
        ON CONFLICT DO NOTHING;
        task_ids := ARRAY(
            SELECT coalesce((
                SELECT used.task_id FROM spotter_private.idempotency_keys AS used
                WHERE used.kind_id = kind AND used.key = given.key
            ), given.id)
            FROM unnest(idempotency_keys, fresh_ids) AS given (key, id)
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

CREATE FUNCTION spotter.form_feedback_sent(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('form_feedback_sent'::text, studio_id, id);

CREATE FUNCTION spotter.form_filled(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('form_filled'::text, studio_id, id);

CREATE FUNCTION spotter.form_sent(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('form_sent'::text, studio_id, id);

CREATE FUNCTION spotter.key_part(id text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN replace(replace(id, '%'::text, '%25'::text), ':'::text, '%3A'::text);

CREATE FUNCTION spotter.local_date(moment timestamp with time zone, zone text) RETURNS date
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN ((moment >= '0002-01-01 00:00:00+00'::timestamp with time zone) AND (moment <= '9999-01-01 00:00:00+00'::timestamp with time zone)) THEN ((moment AT TIME ZONE zone))::date ELSE NULL::date END;

CREATE FUNCTION spotter.mark_notifications_read(user_id text, ids bigint[] DEFAULT NULL::bigint[]) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
    WITH marked AS (
        UPDATE spotter_private.deliveries AS delivery SET read_at = spotter.now()
        WHERE delivery.user_id = mark_notifications_read.user_id AND delivery.read_at IS NULL
            AND (ids IS NULL OR delivery.notification_id = ANY(ids))
        RETURNING 1
    )
    SELECT count(*) FROM marked
$$;

CREATE FUNCTION spotter.now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT coalesce(
        nullif(current_setting('spotter.now', TRUE), '')::timestamptz, statement_timestamp()
    )
$$;

CREATE FUNCTION spotter.percent(part numeric, whole numeric) RETURNS numeric
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN trim_scale(trunc(((part * (100)::numeric) / GREATEST(whole, 0.000000000001)), 1));

CREATE FUNCTION spotter.reassign_item(studio_id text, id bigint, coach_ids text[]) RETURNS spotter.inbox
    LANGUAGE plpgsql
    AS $$
DECLARE
    item spotter_private.items := spotter_private.item_for_update(studio_id, id);
BEGIN
    UPDATE spotter_private.items AS i
    SET pinned_coach_ids = nullif(coach_ids, '{}'),
        owner_ids = spotter_private.chosen_owners(
            i.studio_id, i.client_id, i.assignee_mode, i.assignee_coach_ids, coach_ids
        )
    WHERE i.studio_id = item.studio_id AND i.id = item.id;
    RETURN spotter_private.shown(studio_id, id);
END $$;

CREATE FUNCTION spotter.reopen_item(studio_id text, id bigint) RETURNS spotter.inbox
    LANGUAGE plpgsql
    AS $_$
DECLARE
    item spotter_private.items;
BEGIN
    -- Keeps a sweep from starting the next episode between the check and the update.
    PERFORM spotter_private.lock_studios(ARRAY[studio_id]);
    item := spotter_private.item_for_update(studio_id, id);
    IF item.status = 'DONE' AND EXISTS (
        SELECT FROM spotter_private.items AS i
        WHERE (i.studio_id, i.type, i.entity, i.block) = (item.studio_id, item.type, item.entity, item.block)
            AND i.episode > item.episode
        UNION ALL
        SELECT FROM spotter_private.runs AS r
        WHERE (r.studio_id, r.type, r.entity, 0) = (item.studio_id, item.type, item.entity, item.block)
            AND r.episode > item.episode
    ) THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('item %s cannot be reopened: a later episode exists', id);
    END IF;
    -- Saves and sweeps passed the item by while it was closed.
    IF item.node IS NULL THEN
        SELECT
            coalesce(rule.title, item.title),
            coalesce(rule.assignee_mode, item.assignee_mode),
            coalesce(rule.assignee_coach_ids, item.assignee_coach_ids)
        INTO item.title, item.assignee_mode, item.assignee_coach_ids
        FROM (SELECT) AS always
        LEFT JOIN spotter_private.current_rule(item.studio_id, item.type, item.block) AS rule ON TRUE;
    END IF;
    UPDATE spotter_private.items AS i
    SET status = 'OPEN', snoozed_until = NULL, resolved_at = NULL, resolved_by = NULL,
        kept_open = i.kept_open OR i.status = 'DONE',
        title = item.title, assignee_mode = item.assignee_mode, assignee_coach_ids = item.assignee_coach_ids,
        owner_ids = spotter_private.owners(
            i.studio_id, i.client_id, item.assignee_mode, item.assignee_coach_ids, i.pinned_coach_ids
        )
    WHERE i.studio_id = $1 AND i.id = $2 AND i.status <> 'OPEN';
    RETURN spotter_private.shown(studio_id, id);
END $_$;

CREATE FUNCTION spotter.sane(amount numeric) RETURNS numeric
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN ((amount >= '-1000000000000'::numeric) AND (amount <= '1000000000000'::numeric)) THEN amount ELSE NULL::numeric END;

CREATE FUNCTION spotter.snooze_item(studio_id text, id bigint, until timestamp with time zone) RETURNS spotter.inbox
    LANGUAGE plpgsql
    AS $_$
BEGIN
    IF (spotter_private.item_for_update(studio_id, id)).status = 'DONE' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('item %s is closed: reopen it first', id);
    ELSIF until IS NULL OR until NOT BETWEEN '1970-01-01Z' AND '9999-01-01Z' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a snooze needs a time to end, before the year 9999';
    END IF;
    UPDATE spotter_private.items AS i SET status = 'SNOOZED', snoozed_until = until
    WHERE i.studio_id = $1 AND i.id = $2;
    RETURN spotter_private.shown(studio_id, id);
END $_$;

CREATE FUNCTION spotter.subscription_assigned(studio_id text, id text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN spotter_private.queue_event('subscription_assigned'::text, studio_id, id);

CREATE FUNCTION spotter.sunday(day date) RETURNS date
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (day - ((day - '0001-01-07'::date) % 7));

CREATE FUNCTION spotter.verify_email(token text) RETURNS text
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
    WITH verified AS (
        UPDATE spotter_private.users AS account SET email_verified = TRUE
        FROM spotter_private.email_tokens AS issued
        WHERE issued.token_hash = sha256(convert_to(token, 'UTF8'))
            AND issued.expires_at > spotter.now()
            AND (account.id, account.email) = (issued.user_id, issued.email)
            AND NOT account.email_verified
        RETURNING account.id
    ), spent AS (
        DELETE FROM spotter_private.email_tokens WHERE user_id IN (SELECT id FROM verified)
    )
    SELECT id FROM verified
$$;

CREATE FUNCTION spotter_private.after_quiet_hours(moment timestamp with time zone, zone text, starts time without time zone, length interval) RETURNS timestamp with time zone
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    wall timestamp := moment AT TIME ZONE zone;
    remaining interval := (time '00:00' + length) - (wall - starts::interval)::time;
BEGIN
    RETURN CASE WHEN remaining > interval '0' THEN (wall + remaining) AT TIME ZONE zone ELSE moment END;
END $$;

CREATE FUNCTION spotter_private.announce_item(item spotter_private.items) RETURNS bigint
    LANGUAGE sql
    RETURN spotter.emit('core'::text, CASE (item).status WHEN 'DONE'::text THEN 'inbox_item_closed'::text ELSE 'inbox_item_opened'::text END, jsonb_build_object('id', (item).id, 'studioId', (item).studio_id, 'clientId', (item).client_id, 'type', (item).type, 'autoKey', (item).auto_key, 'title', "left"((item).title, 1000), 'priority', (item).priority, 'ownerIds', (item).owner_ids, 'resolvedBy', (item).resolved_by));

CREATE FUNCTION spotter_private.announce_items() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows) THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        IF spotter_private.has_subscribers('inbox_item_opened') THEN
            PERFORM spotter_private.announce_item(new_rows) FROM new_rows WHERE NOT new_rows.imported;
        END IF;
    ELSIF spotter_private.has_subscribers('inbox_item_opened')
        OR spotter_private.has_subscribers('inbox_item_closed') THEN
        PERFORM spotter_private.announce_item(new_rows) FROM new_rows
        WHERE ((new_rows.id, new_rows.status = 'DONE') IN (SELECT id, status = 'DONE' FROM old_rows)) IS FALSE;
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION spotter_private.announce_tasks() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION spotter_private.appended(history jsonb, entries jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE
    AS $_$
    SELECT jsonb_path_query_array(coalesce(history, '[]') || entries, '$[last - 49 to last]')
$_$;

CREATE FUNCTION spotter_private.attempt_log(attempt integer, started_at timestamp with time zone, ended_at timestamp with time zone, ending text, error jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    AS $$
    SELECT
        CASE WHEN started_at IS NULL THEN '[]' ELSE jsonb_build_array(
            jsonb_build_object('type', 'started', 'at', started_at, 'attempt', attempt)
        ) END
        || CASE WHEN ending IS NULL THEN '[]' ELSE jsonb_build_array(jsonb_strip_nulls(
            jsonb_build_object('type', ending, 'at', ended_at, 'error', error - 'details')
        )) END
$$;

CREATE FUNCTION spotter_private.cancel_tasks(task_ids bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    cancelled bigint[];
BEGIN
    WITH removed AS (
        DELETE FROM spotter_private.queue WHERE id = ANY(task_ids) RETURNING *
    ), recorded AS (
        INSERT INTO spotter_private.finished_tasks (
            id, created_at, started_at, finished_at, kind_id, attempts, status,
            data, invocation, chains, targets, progress, history
        )
        SELECT
            id, created_at, started_at, spotter.now(), kind_id, attempts, 'cancelled',
            data, invocation, chains, targets, progress, history
        FROM removed
    )
    SELECT ARRAY(SELECT id FROM removed) INTO cancelled;
    PERFORM spotter_private.publish(cancelled);
    RETURN cancelled;
END $$;

CREATE FUNCTION spotter_private.check_chain(app text, chain jsonb) RETURNS void
    LANGUAGE plpgsql STABLE
    AS $$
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

CREATE FUNCTION spotter_private.checked_data(data jsonb) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
DECLARE
    size integer := octet_length(data::text);
BEGIN
    IF jsonb_typeof(data) IS DISTINCT FROM 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'data must be a JSON object';
    ELSIF size > 1048576 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'data is larger than 1 MB';
    ELSIF size > 128 AND data @? 'strict $.**{65}' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'data is nested more than 64 deep';
    ELSIF size > 308 AND data @? 'strict $.** ? (@ > 1.7976931348623157e308 || @ < -1.7976931348623157e308)' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'data holds a number too large for a double';
    END IF;
    RETURN data;
END $_$;

CREATE FUNCTION spotter_private.chosen_owners(studio_id text, client_id text, mode text, rule_coach_ids text[], coach_ids text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    owners text[] := spotter_private.owners(studio_id, client_id, mode, rule_coach_ids, coach_ids);
    strangers text[] := ARRAY(SELECT unnest(coach_ids) EXCEPT SELECT unnest(owners));
BEGIN
    IF strangers <> '{}' THEN
        RAISE no_data_found
            USING MESSAGE = format('studio %L has no active coach %L', studio_id, strangers[1]);
    END IF;
    RETURN owners;
END $$;

CREATE FUNCTION spotter_private.claim_tasks(wishes jsonb, worker_name text, lease_time interval, clock timestamp with time zone) RETURNS TABLE(wish_number bigint, lease bigint, last_at text, last_id bigint, ids bigint[], attempt_numbers integer[], depths integer[], data_texts text[], invocation_texts text[], chain_texts text[], refusal_texts text[])
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    wish record;
    places tid[];
BEGIN
    clock := coalesce(clock, spotter.now());
    FOR wish IN
        SELECT asked.*, kind.exclusive
        FROM ROWS FROM (
            jsonb_to_recordset(wishes)
            AS (kind integer, suspect boolean, most integer, after_at timestamptz, after_id bigint)
        ) WITH ORDINALITY AS asked
        INNER JOIN spotter_private.task_kinds AS kind ON asked.kind = kind.id
        INNER JOIN spotter_private.apps AS app ON kind.owner_id = app.slug AND app.enabled
    LOOP
        CONTINUE WHEN wish.exclusive
            AND EXISTS (SELECT FROM spotter_private.leases WHERE exclusive_kind_id = wish.kind);

        -- A batch also ends at a megabyte of stored data, to bound the worker's memory.
        SELECT array_agg(place), array_agg(id), to_jsonb(max(run_at)) #>> '{}'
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

        WITH claimed AS (
            UPDATE spotter_private.queue
            SET lease_id = lease, started_at = clock, attempts = attempts + (refusal IS NULL)::integer
            WHERE ctid = ANY(places)
            RETURNING id, attempts, depth, data::text, invocation::text, chains::text, CASE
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
            array_agg(invocation), array_agg(chains), array_agg(refusal)
        INTO ids, attempt_numbers, depths, data_texts, invocation_texts, chain_texts, refusal_texts
        FROM claimed;

        PERFORM spotter_private.publish(ids);
        wish_number := wish.ordinality - 1;
        RETURN NEXT;
    END LOOP;
END $$;

CREATE FUNCTION spotter_private.collect_for_notifications() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO spotter_private.unfolded_events (
        event_id, created_at, aggregation_key, emitter_id, event_identifier, scope,
        folder_id, object_key, target_user_id
    )
    SELECT
        event.id, event.created_at,
        ROW(
            emitter_id, chosen.scope, event.target_user_id,
            CASE WHEN chosen.scope <> 'SERVER' THEN event.target_location_folder_id END,
            CASE WHEN chosen.scope = 'FOLDER_OBJECT' THEN event.target_location_object_key END
        )::text,
        emitter_id, event_identifier, chosen.scope,
        event.target_location_folder_id, event.target_location_object_key, event.target_user_id
    FROM routed AS event
    INNER JOIN spotter_private.notification_scopes AS chosen USING (emitter_id, event_identifier)
    WHERE chosen.scope IS NOT NULL AND NOT (
        -- A scan that changed nothing is no news.
        (emitter_id, event_identifier) = ('core', 'folder_scanned')
        AND event.data @> '{"added": 0, "updated": 0, "removed": 0}'
    );
    RETURN NULL;
END $$;

CREATE FUNCTION spotter_private.current_rule(text, text, integer) RETURNS TABLE(title text, assignee_mode text, assignee_coach_ids text[])
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $_$
    SELECT effective.title, effective.assignee_mode, effective.assignee_coach_ids
    FROM (
SELECT
    studio.*,
    entry.type,
    coalesce(block.ordinal, 0) AS block,
    coalesce(automation.enabled, entry.enabled) AND coalesce(block.enabled, TRUE) AS enabled,
    coalesce(block.name, automation.name, entry.title ->> studio.locale) AS title,
    gauge.threshold,
    gauge.unit,
    gauge.threshold::float8 * CASE gauge.unit
        WHEN 'minutes' THEN interval '1 minute'
        WHEN 'hours' THEN interval '1 hour'
        WHEN 'days' THEN interval '24 hours'
    END AS span,
    coalesce(block.assignee_mode, automation.assignee_mode, 'RESPONSIBLE') AS assignee_mode,
    coalesce(block.assignee_coach_ids, automation.assignee_coach_ids, '{}') AS assignee_coach_ids,
    CASE
        WHEN automation.flow IS NULL AND coalesce(block.notify, automation.notify)
            AND coalesce(block.notify_body, automation.notify_body) ~ '\S'
            THEN coalesce(block.notify_body, automation.notify_body)
    END AS message_body,
    coalesce(block.form_types, automation.form_types) AS form_types,
    coalesce(block.form_ids, automation.form_ids) AS form_ids,
    coalesce(automation.plan_ids, '{}') AS plan_ids,
    coalesce(automation.once, FALSE) AS once,
    automation.days_by_frequency,
    automation.flow
FROM (
SELECT
    chosen.studio_id,
    coalesce(CASE
    WHEN studio.timezone IS NULL THEN NULL
    WHEN studio.timezone IN ('CET', 'MET') THEN 'Europe/Brussels'
    WHEN studio.timezone = 'EET' THEN 'Europe/Athens'
    WHEN studio.timezone = 'WET' THEN 'Europe/Lisbon'
    WHEN EXISTS (SELECT FROM spotter_private.zones AS known WHERE known.name = studio.timezone)
        THEN studio.timezone
END, 'UTC') AS studio_zone,
    CASE WHEN lower(studio.locale) LIKE 'en%' THEN 'en' ELSE 'he' END AS locale
FROM (SELECT $1::text AS studio_id) AS chosen,
    LATERAL (
        SELECT found.timezone, found.locale FROM (/* source: studios */ SELECT written.id::text AS id, written.name::text AS name, written.timezone::text AS timezone, written.locale::text AS locale, written.deleted_at::timestamptz AS deleted_at FROM (
SELECT
    id,         -- text
    name,       -- text
    timezone,   -- text?, an IANA name
    locale,     -- text?, he (the default) or en
    deleted_at  -- timestamptz?
FROM spotter_source.studios

) AS written) AS found
        WHERE found.id = chosen.studio_id AND found.deleted_at IS NULL
        LIMIT 1
    ) AS studio
    OFFSET 0
) AS studio
CROSS JOIN jsonb_to_record(jsonb_build_object('type', $2)::jsonb)
    AS entry (type text, enabled boolean, threshold numeric, unit text, title jsonb)
LEFT JOIN LATERAL (
    SELECT stored.* FROM spotter_private.automations AS stored
    WHERE stored.studio_id = studio.studio_id AND stored.type = entry.type
    LIMIT 1
) AS automation ON TRUE
LEFT JOIN LATERAL (
    SELECT stored.* FROM spotter_private.blocks AS stored
    WHERE automation.type IS NOT NULL AND automation.flow IS NULL
        AND stored.studio_id = studio.studio_id AND stored.type = entry.type
    OFFSET 0
) AS block ON TRUE
CROSS JOIN LATERAL (
    SELECT
        coalesce(block.threshold, automation.threshold, entry.threshold) AS threshold,
        coalesce(block.unit, automation.unit, entry.unit) AS unit
) AS gauge
    ) AS effective
    WHERE effective.block = $3
$_$;

CREATE FUNCTION spotter_private.declared_kind(app text, task text) RETURNS integer
    LANGUAGE plpgsql STABLE
    AS $$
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

CREATE FUNCTION spotter_private.depth() RETURNS integer
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce(nullif(current_setting('spotter.depth', TRUE), '')::integer, 0)
$$;

CREATE FUNCTION spotter_private.enqueue_unless_present(task text) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    kind integer := spotter_private.declared_kind('core', task);
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('spotter enqueue'), kind);
    IF EXISTS (SELECT FROM spotter_private.queue WHERE kind_id = kind) THEN
        RETURN NULL;
    END IF;
    RETURN spotter.enqueue('core', task);
END $$;

CREATE FUNCTION spotter_private.finish_tasks(ids bigint[], leases bigint[], results jsonb, errors jsonb, children jsonb, events jsonb, spent bigint[], clock timestamp with time zone) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
            task.progress, task.history
    ), recorded AS (
        INSERT INTO spotter_private.finished_tasks SELECT * FROM removed RETURNING id
    )
    SELECT ARRAY(SELECT id FROM recorded) INTO accepted;

    IF cardinality(accepted) < cardinality(ids) THEN
        refused := ARRAY(SELECT unnest(ids) EXCEPT SELECT unnest(accepted));
    END IF;
    IF children <> '[]' THEN
        INSERT INTO spotter_private.queue (
            created_at, kind_id, depth, data, invocation, chains, refusal, targets
        )
        SELECT
            clock, child.kind_id, child.depth, child.data, child.invocation, child.chains, child.refusal,
            (SELECT targets FROM spotter_private.finished_tasks WHERE id = child.parent)
        FROM spotter_private.new_tasks(children) AS child
        WHERE child.parent <> ALL(refused);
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

CREATE FUNCTION spotter_private.has_pending_events(after_id bigint) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
    RETURN (SELECT min(id) IS NOT NULL FROM spotter_private.pending_events WHERE id > after_id);
END $$;

CREATE FUNCTION spotter_private.has_subscribers(identifier text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM spotter_private.apps
        WHERE enabled AND 'core:' || identifier = ANY(subscriptions)
    );
END $$;

CREATE FUNCTION spotter_private.has_suspects(kinds integer[], clock timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    clock := coalesce(clock, spotter.now());
    RETURN EXISTS (
        SELECT FROM spotter_private.task_kinds AS kind
        INNER JOIN spotter_private.apps AS app ON kind.owner_id = app.slug AND app.enabled
        CROSS JOIN LATERAL (
            SELECT FROM spotter_private.queue
            WHERE kind_id = kind.id AND suspect AND lease_id IS NULL
                AND spotter_private.is_due(run_at, delayed, clock)
            ORDER BY run_at LIMIT 1
        ) AS waiting
        WHERE kind.id = ANY(kinds)
    );
END $$;

CREATE FUNCTION spotter_private.hold_lease(task bigint, lease bigint) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM FROM spotter_private.queue WHERE id = task AND lease_id = lease FOR NO KEY UPDATE;
    RETURN FOUND;
END $$;

CREATE FUNCTION spotter_private.is_due(run_at timestamp with time zone, delayed boolean, clock timestamp with time zone) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT run_at <= greatest(clock, statement_timestamp()) AND (NOT delayed OR run_at <= clock)
$$;

CREATE FUNCTION spotter_private.item_for_update(studio_id text, id bigint) RETURNS spotter_private.items
    LANGUAGE plpgsql
    AS $_$
DECLARE
    item spotter_private.items;
BEGIN
    SELECT i.* INTO item FROM spotter_private.items AS i
    WHERE i.studio_id = $1 AND i.id = $2 FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no item %s', studio_id, id);
    END IF;
    RETURN item;
END $_$;

CREATE FUNCTION spotter_private.lock_studios(studio_ids text[]) RETURNS text[]
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF cardinality(studio_ids) > 500 THEN
        PERFORM pg_advisory_xact_lock(spotter_private.studio_lock(NULL));
    ELSE
        PERFORM pg_advisory_xact_lock_shared(spotter_private.studio_lock(NULL));
        PERFORM pg_advisory_xact_lock(spotter_private.studio_lock(id))
        FROM (SELECT id FROM unnest(studio_ids) AS id ORDER BY id) AS in_order;
    END IF;
    RETURN studio_ids;
END $$;

CREATE FUNCTION spotter_private.max_attempts() RETURNS integer
    LANGUAGE sql IMMUTABLE
    AS $$SELECT 5$$;

CREATE FUNCTION spotter_private.max_depth() RETURNS integer
    LANGUAGE sql IMMUTABLE
    AS $$SELECT 50$$;

CREATE FUNCTION spotter_private.media_type(mime_type text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
    SELECT CASE
        WHEN mime_type ~ '^(image|video|audio)/' THEN upper(split_part(mime_type, '/', 1))
        WHEN mime_type ~ '^text/|/(pdf|json|msword|rtf)$|vnd\.(ms-|openxml|oasis)' THEN 'DOCUMENT'
        ELSE 'UNKNOWN'
    END
$_$;

CREATE FUNCTION spotter_private.new_tasks(list jsonb) RETURNS TABLE(kind_id integer, parent bigint, depth integer, data jsonb, invocation jsonb, chains jsonb, targets jsonb, refusal jsonb)
    LANGUAGE sql STABLE
    AS $$
    SELECT
        (SELECT id FROM spotter_private.task_kinds WHERE owner_id = task.owner AND identifier = task.name),
        task.parent, task.depth, task.data, task.invocation, task.chains, task.targets, task.refusal
    FROM jsonb_to_recordset(list) AS task (
        owner text, name text, parent bigint, depth integer,
        data jsonb, invocation jsonb, chains jsonb, targets jsonb, refusal jsonb
    )
$$;

CREATE FUNCTION spotter_private.owners(text, text, text, text[], text[]) RETURNS text[]
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $_$
    SELECT coalesce(
    CASE WHEN item.pinned_coach_ids IS NOT NULL THEN (
    SELECT array_agg(coach.id ORDER BY asked.place)
    FROM (SELECT item.pinned_coach_ids AS ids) AS wanted,
        unnest(wanted.ids) WITH ORDINALITY AS asked (id, place),
        LATERAL (
    SELECT found.* FROM (/* source: coaches */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.name::text AS name, written.is_owner::boolean AS is_owner, written.active::boolean AS active, written.created_at::timestamptz AS created_at FROM (
SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches

) AS written) AS found
    WHERE found.studio_id = item.studio_id AND found.id = asked.id
    LIMIT 1
) AS coach
    WHERE coach.active AND asked.place = array_position(wanted.ids, asked.id)
) END,
    CASE
        WHEN item.assignee_mode = 'OWNER' THEN NULL
        WHEN item.assignee_mode = 'RESPONSIBLE' AND cardinality(item.assignee_coach_ids) = 0
            AND coalesce(cardinality(item.other_coach_ids), 0) <= 1
            THEN CASE
                WHEN item.primary_coach_id IS NULL THEN item.other_coach_ids
                ELSE item.primary_coach_id || array_remove(item.other_coach_ids, item.primary_coach_id)
            END
        ELSE (
    SELECT array_agg(coach.id ORDER BY asked.place)
    FROM (SELECT CASE item.assignee_mode
    WHEN 'RESPONSIBLE' THEN item.primary_coach_id || item.other_coach_ids || item.assignee_coach_ids
    WHEN 'SPECIFIC' THEN item.assignee_coach_ids
END AS ids) AS wanted,
        unnest(wanted.ids) WITH ORDINALITY AS asked (id, place),
        LATERAL (
    SELECT found.* FROM (/* source: coaches */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.name::text AS name, written.is_owner::boolean AS is_owner, written.active::boolean AS active, written.created_at::timestamptz AS created_at FROM (
SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches

) AS written) AS found
    WHERE found.studio_id = item.studio_id AND found.id = asked.id
    LIMIT 1
) AS coach
    WHERE coach.active AND asked.place = array_position(wanted.ids, asked.id)
)
    END,
    ARRAY(
        SELECT coach.id FROM (/* source: coaches */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.name::text AS name, written.is_owner::boolean AS is_owner, written.active::boolean AS active, written.created_at::timestamptz AS created_at FROM (
SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches

) AS written) AS coach
        WHERE coach.studio_id = item.studio_id AND coach.is_owner AND coach.active
        ORDER BY coach.created_at, coach.id
    )
)
    FROM (
        SELECT
            $1 AS studio_id, $3 AS assignee_mode, $4 AS assignee_coach_ids, $5 AS pinned_coach_ids,
            trainee.primary_coach_id, trainee.other_coach_ids
        FROM (SELECT) AS always
        LEFT JOIN (
SELECT * FROM (
    SELECT
        TRUE AS is_trainee,
        person.studio_id, person.id AS client_id,
listed.subject_id AS subject_id,
        person.deleted_at IS NOT NULL AS deleted,
        person.deleted_at IS NULL AND coalesce(person.status = 'ACTIVE', FALSE) AS active,
        person.last_seen_at, person.created_at, person.birth_date,
        person.first_name, person.last_name, person.status,
        CASE
    WHEN person.timezone IS NULL THEN NULL
    WHEN person.timezone IN ('CET', 'MET') THEN 'Europe/Brussels'
    WHEN person.timezone = 'EET' THEN 'Europe/Athens'
    WHEN person.timezone = 'WET' THEN 'Europe/Lisbon'
    WHEN EXISTS (SELECT FROM spotter_private.zones AS known WHERE known.name = person.timezone)
        THEN person.timezone
END AS own_zone,
        CASE WHEN EXISTS (
    SELECT FROM (/* source: coaches */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.name::text AS name, written.is_owner::boolean AS is_owner, written.active::boolean AS active, written.created_at::timestamptz AS created_at FROM (
SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches

) AS written) AS coach
    WHERE coach.studio_id = person.studio_id AND coach.id = person.coach_id AND coach.active
) THEN person.coach_id END AS primary_coach_id
    FROM (
    SELECT
        $1::text AS studio_id,
        $2::text AS client_id,
        NULL::text AS subject_id
) AS listed, LATERAL (
    SELECT found.* FROM (/* source: clients */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.first_name::text AS first_name, written.last_name::text AS last_name, written.status::text AS status, written.coach_id::text AS coach_id, written.timezone::text AS timezone, written.birth_date::date AS birth_date, written.last_seen_at::timestamptz AS last_seen_at, written.created_at::timestamptz AS created_at, written.deleted_at::timestamptz AS deleted_at FROM (
SELECT
    studio_id,    -- text
    id,           -- text
    first_name,   -- text
    last_name,    -- text?
    status,       -- text: ACTIVE, FROZEN or anything else
    coach_id,     -- text?, the primary coach
    timezone,     -- text?, an IANA name
    birth_date,   -- date?
    last_seen_at, -- timestamptz?
    created_at,   -- timestamptz
    deleted_at    -- timestamptz?
FROM spotter_source.clients

) AS written) AS found
    WHERE found.studio_id = listed.studio_id AND found.id = listed.client_id
    LIMIT 1
) AS person
) AS client
LEFT JOIN LATERAL (
    SELECT studio_id, client_id, array_agg(coach_id ORDER BY assigned_at, coach_id) AS other_coach_ids
    FROM (
    SELECT own.* FROM (/* source: client_coaches */ SELECT written.studio_id::text AS studio_id, written.client_id::text AS client_id, written.coach_id::text AS coach_id, written.assigned_at::timestamptz AS assigned_at FROM (
SELECT
    studio_id,   -- text
    client_id,   -- text
    coach_id,    -- text
    assigned_at  -- timestamptz
FROM spotter_source.client_coaches

) AS written) AS own
    WHERE own.studio_id = client.studio_id AND own.client_id = client.client_id
) AS assignment
    WHERE EXISTS (
    SELECT FROM (/* source: coaches */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.name::text AS name, written.is_owner::boolean AS is_owner, written.active::boolean AS active, written.created_at::timestamptz AS created_at FROM (
SELECT
    studio_id,  -- text
    id,         -- text
    name,       -- text
    is_owner,   -- boolean
    active,     -- boolean
    created_at  -- timestamptz
FROM spotter_source.coaches

) AS written) AS coach
    WHERE coach.studio_id = assignment.studio_id AND coach.id = assignment.coach_id AND coach.active
) IS TRUE
    GROUP BY studio_id, client_id
) AS team USING (studio_id, client_id)
WHERE coalesce(client.is_trainee, FALSE)
        ) AS trainee ON TRUE
    ) AS item
$_$;

CREATE FUNCTION spotter_private.publish(task_ids bigint[], update_type text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION spotter_private.reap_leases(dead_worker text, clock timestamp with time zone) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '2s'
    AS $$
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
        'suspect', NOT (loss.is_final OR kind.harmless),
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

CREATE FUNCTION spotter_private.renew_leases(held bigint[], lease_time interval, tasks bigint[]) RETURNS TABLE(task bigint, lease bigint)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    UPDATE spotter_private.leases SET expires_at = clock_timestamp() + lease_time
    WHERE id IN (SELECT id FROM spotter_private.leases WHERE id = ANY(held) FOR UPDATE SKIP LOCKED);
    RETURN QUERY SELECT id, lease_id FROM spotter_private.queue WHERE id = ANY(tasks);
END $$;

CREATE FUNCTION spotter_private.report_log(task bigint, lease bigint, new_entry jsonb) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION spotter_private.report_progress(task bigint, lease bigint, report jsonb, children jsonb, clock timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION spotter_private.requeue_tasks(returns jsonb, clock timestamp with time zone) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    AS $$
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
            suspect = coalesce(back.suspect, task.suspect AND NOT back.used),
            refusal = coalesce(task.refusal, back.refusal),
            delayed = coalesce(back.delay_ms > 0, task.delayed),
            run_at = CASE
                WHEN back.delay_ms > 0 THEN clock + back.delay_ms * interval '1 ms'
                WHEN back.delay_ms = 0 THEN statement_timestamp()
                ELSE task.run_at
            END,
            history = CASE WHEN back.error IS NULL THEN task.history ELSE spotter_private.appended(
                task.history,
                spotter_private.attempt_log(task.attempts, task.started_at, clock, 'error', back.error)
                || jsonb_build_object('type', 'requeue', 'at', clock, 'delayMs', coalesce(back.delay_ms, 0))
            ) END
        FROM jsonb_to_recordset(returns) AS back (
            id bigint, lease bigint, error jsonb, delay_ms float8, used boolean,
            suspect boolean, refusal jsonb
        )
        WHERE task.id = back.id AND task.lease_id = back.lease
        RETURNING task.id
    )
    SELECT ARRAY(SELECT id FROM changed) INTO requeued;
    PERFORM spotter_private.publish(requeued);
    PERFORM spotter_private.wake_workers();
    RETURN requeued;
END $$;

CREATE FUNCTION spotter_private.shown(studio_id text, id bigint) RETURNS spotter.inbox
    LANGUAGE sql
    AS $_$
    SELECT item.* FROM spotter.inbox AS item WHERE item.studio_id = $1 AND item.id = $2
$_$;

CREATE FUNCTION spotter_private.studio_lock(studio_id text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended(COALESCE(('spotter studio '::text || studio_id), 'spotter studios'::text), (0)::bigint);

CREATE TABLE spotter_private.handled_events (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    depth integer NOT NULL,
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    data jsonb NOT NULL,
    target_user_id text,
    target_location_folder_id text,
    target_location_object_key text,
    handled_at timestamp with time zone NOT NULL
);

CREATE FUNCTION spotter_private.take_events(after_id bigint, most integer, clock timestamp with time zone) RETURNS SETOF spotter_private.handled_events
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
    RETURN QUERY
    WITH locked AS (
        SELECT id, pg_column_size(data) AS size FROM spotter_private.pending_events
        WHERE id > after_id ORDER BY id LIMIT most FOR UPDATE SKIP LOCKED
    ), sized AS (
        SELECT id, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS bytes_before FROM locked
    ), taken AS (
        DELETE FROM spotter_private.pending_events
        WHERE id = ANY(ARRAY(SELECT id FROM sized WHERE bytes_before < 1000000))
        RETURNING *
    )
    INSERT INTO spotter_private.handled_events
    SELECT taken.*, coalesce(clock, spotter.now()) FROM taken
    RETURNING *;
END $$;

CREATE FUNCTION spotter_private.trainee_exists(text, text) RETURNS boolean
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $_$
    SELECT EXISTS (
        SELECT FROM (/* source: clients */ SELECT written.studio_id::text AS studio_id, written.id::text AS id, written.first_name::text AS first_name, written.last_name::text AS last_name, written.status::text AS status, written.coach_id::text AS coach_id, written.timezone::text AS timezone, written.birth_date::date AS birth_date, written.last_seen_at::timestamptz AS last_seen_at, written.created_at::timestamptz AS created_at, written.deleted_at::timestamptz AS deleted_at FROM (
SELECT
    studio_id,    -- text
    id,           -- text
    first_name,   -- text
    last_name,    -- text?
    status,       -- text: ACTIVE, FROZEN or anything else
    coach_id,     -- text?, the primary coach
    timezone,     -- text?, an IANA name
    birth_date,   -- date?
    last_seen_at, -- timestamptz?
    created_at,   -- timestamptz
    deleted_at    -- timestamptz?
FROM spotter_source.clients

) AS written) AS client
        WHERE client.studio_id = $1 AND client.id = $2 AND client.deleted_at IS NULL
    )
$_$;

CREATE FUNCTION spotter_private.try_lock_studios(studio_ids text[]) RETURNS text[]
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NOT pg_try_advisory_xact_lock_shared(spotter_private.studio_lock(NULL)) THEN
        RETURN '{}';
    END IF;
    RETURN ARRAY(
        SELECT id FROM unnest(studio_ids) AS id
        WHERE pg_try_advisory_xact_lock(spotter_private.studio_lock(id))
    );
END $$;

CREATE FUNCTION spotter_private.wake_workers() RETURNS void
    LANGUAGE sql
    AS $$
    SELECT CASE
        WHEN pg_try_advisory_xact_lock(
            hashtext('spotter wake'), (date_part('epoch', now()) * 100)::bigint::bit(32)::integer
        ) THEN pg_notify('spotter', '')
    END
$$;

CREATE TABLE spotter_private.pending_events (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    depth integer NOT NULL,
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    data jsonb NOT NULL,
    target_user_id text,
    target_location_folder_id text,
    target_location_object_key text
)
WITH (vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

CREATE VIEW spotter.events AS
 SELECT pending_events.id,
    pending_events.event_identifier,
    pending_events.emitter_id,
    pending_events.data,
    pending_events.created_at,
    pending_events.target_user_id,
    pending_events.target_location_folder_id,
    pending_events.target_location_object_key,
    NULL::timestamp with time zone AS handled_at
   FROM spotter_private.pending_events
UNION ALL
 SELECT handled_events.id,
    handled_events.event_identifier,
    handled_events.emitter_id,
    handled_events.data,
    handled_events.created_at,
    handled_events.target_user_id,
    handled_events.target_location_folder_id,
    handled_events.target_location_object_key,
    handled_events.handled_at
   FROM spotter_private.handled_events;

CREATE TABLE spotter_private.runs (
    id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    anchor timestamp with time zone,
    due_at timestamp with time zone,
    finished_at timestamp with time zone,
    prompt_until timestamp with time zone,
    episode integer NOT NULL,
    waited boolean DEFAULT false NOT NULL,
    muted boolean DEFAULT false NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    entity_key text NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    flow text,
    node text,
    next_node text,
    note text,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    evidence jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT runs_status_check CHECK ((status = ANY (ARRAY['running'::text, 'completed'::text, 'cancelled'::text]))),
    CONSTRAINT status_matches_times CHECK ((((status = 'running'::text) = (due_at IS NOT NULL)) AND ((due_at IS NULL) = (finished_at IS NOT NULL))))
);

CREATE VIEW spotter.flow_runs AS
 SELECT runs.id,
    runs.studio_id,
    runs.type,
    runs.entity_key,
    runs.client_id,
    runs.status,
    runs.node,
    runs.due_at,
    runs.started_at,
    runs.finished_at,
    runs.note
   FROM spotter_private.runs;

CREATE TABLE spotter_private.folder_members (
    folder_id text NOT NULL,
    user_id text NOT NULL
);

CREATE TABLE spotter_private.folders (
    id text NOT NULL,
    url text NOT NULL,
    location text NOT NULL,
    listed_at timestamp with time zone
);

CREATE VIEW spotter.folders AS
 SELECT folder.id,
    folder.location,
    folder.listed_at,
    ARRAY( SELECT member.user_id
           FROM spotter_private.folder_members member
          WHERE (member.folder_id = folder.id)
          ORDER BY member.user_id) AS members
   FROM spotter_private.folders folder;

CREATE TABLE spotter_private.outbox (
    place bigint NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    created_at timestamp with time zone NOT NULL,
    send_after timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    prompt_until timestamp with time zone,
    finished_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    block integer NOT NULL,
    episode integer NOT NULL,
    recheck boolean NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    status text NOT NULL,
    body text NOT NULL,
    note text,
    CONSTRAINT outbox_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'sent'::text, 'failed'::text, 'dropped'::text]))),
    CONSTRAINT status_matches_times CHECK (((status = 'pending'::text) = (finished_at IS NULL)))
);

CREATE VIEW spotter.messages AS
 SELECT outbox.id,
    outbox.studio_id,
    outbox.client_id,
    'TRAINER_MESSAGE'::text AS type,
    outbox.body,
    outbox.status,
    outbox.send_after,
    outbox.type AS trigger_type,
    outbox.attempts,
    outbox.created_at,
    outbox.finished_at,
    outbox.note
   FROM spotter_private.outbox;

CREATE TABLE spotter_private.deliveries (
    notification_id bigint NOT NULL,
    user_id text NOT NULL,
    counts jsonb NOT NULL,
    read_at timestamp with time zone,
    email_status text NOT NULL,
    email_attempts integer DEFAULT 0 NOT NULL,
    email_after timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    email_error text,
    CONSTRAINT deliveries_email_status_check CHECK ((email_status = ANY (ARRAY['off'::text, 'pending'::text, 'sent'::text, 'failed'::text])))
);

CREATE TABLE spotter_private.notifications (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    first_event_at timestamp with time zone NOT NULL,
    emitter_id text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    target_user_id text,
    object_keys text[] NOT NULL,
    tally jsonb NOT NULL
);

CREATE VIEW spotter.notifications AS
 SELECT notification.id,
    delivery.user_id,
    notification.emitter_id,
    notification.scope,
    notification.folder_id,
    notification.object_keys,
    delivery.counts,
    notification.first_event_at,
    notification.created_at,
    delivery.read_at,
    delivery.email_status,
    delivery.email_error
   FROM (spotter_private.deliveries delivery
     JOIN spotter_private.notifications notification ON ((delivery.notification_id = notification.id)));

CREATE TABLE spotter_private.analyses (
    folder_id text NOT NULL,
    object_key text NOT NULL COLLATE pg_catalog."C",
    size_bytes bigint NOT NULL,
    version text NOT NULL,
    analyzed_at timestamp with time zone NOT NULL,
    sha256 text,
    mime_type text,
    width integer,
    height integer,
    error text,
    small_preview bytea,
    large_preview bytea
);

CREATE TABLE spotter_private.objects (
    folder_id text NOT NULL,
    object_key text NOT NULL COLLATE pg_catalog."C",
    size_bytes bigint NOT NULL,
    version text NOT NULL,
    mime_type text NOT NULL,
    indexed_at timestamp with time zone NOT NULL
);

CREATE VIEW spotter.objects AS
 SELECT object.folder_id,
    object.object_key,
    object.size_bytes,
    COALESCE(analysis.mime_type, object.mime_type) AS mime_type,
    spotter_private.media_type(COALESCE(analysis.mime_type, object.mime_type)) AS media_type,
    analysis.sha256,
    analysis.width,
    analysis.height,
    analysis.error,
    object.indexed_at,
    analysis.analyzed_at,
    analysis.small_preview,
    analysis.large_preview
   FROM (spotter_private.objects object
     LEFT JOIN spotter_private.analyses analysis USING (folder_id, object_key, size_bytes, version));

CREATE TABLE spotter_private.sweeps (
    id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    as_of timestamp with time zone NOT NULL,
    whole boolean NOT NULL,
    steps jsonb NOT NULL,
    failures jsonb NOT NULL
);

CREATE VIEW spotter.sweep_runs AS
 SELECT sweep.id AS sweep_id,
    sweep.started_at,
    sweep.finished_at,
    sweep.as_of,
    sweep.whole,
    step.type,
    step.seconds,
    step.raised,
    step.reopened,
    step.closed,
    step.reassigned,
    step.woken,
    step.runs,
    step.messages,
    step.failed,
    ( SELECT COALESCE(jsonb_agg(failure.value), '[]'::jsonb) AS "coalesce"
           FROM jsonb_array_elements(sweep.failures) failure(value)
          WHERE (NOT ((failure.value ->> 'type'::text) IS DISTINCT FROM step.type))) AS failures
   FROM spotter_private.sweeps sweep,
    LATERAL jsonb_to_recordset(sweep.steps) step(type text, seconds double precision, raised bigint, reopened bigint, closed bigint, reassigned bigint, woken bigint, runs bigint, messages bigint, failed bigint);

CREATE TABLE spotter_private.finished_tasks (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone NOT NULL,
    kind_id integer NOT NULL,
    attempts integer NOT NULL,
    status text NOT NULL,
    data jsonb NOT NULL,
    invocation jsonb NOT NULL,
    chains jsonb,
    targets jsonb,
    result jsonb,
    error jsonb,
    progress jsonb,
    history jsonb,
    CONSTRAINT finished_tasks_check CHECK (
CASE
    WHEN (error IS NULL) THEN (status = ANY (ARRAY['succeeded'::text, 'cancelled'::text]))
    ELSE (status = 'failed'::text)
END)
);

CREATE TABLE spotter_private.queue (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    run_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    started_at timestamp with time zone,
    lease_id bigint,
    kind_id integer NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    delayed boolean DEFAULT false NOT NULL,
    suspect boolean DEFAULT false NOT NULL,
    data jsonb NOT NULL,
    invocation jsonb NOT NULL,
    chains jsonb,
    targets jsonb,
    refusal jsonb,
    progress jsonb,
    history jsonb,
    CONSTRAINT queue_check CHECK (((lease_id IS NULL) = (started_at IS NULL)))
)
WITH (fillfactor='45', vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

CREATE TABLE spotter_private.task_kinds (
    id integer NOT NULL,
    owner_id text NOT NULL,
    identifier text NOT NULL,
    executor text NOT NULL,
    handler text NOT NULL,
    exclusive boolean DEFAULT false NOT NULL,
    harmless boolean DEFAULT false NOT NULL,
    declared boolean NOT NULL,
    CONSTRAINT task_kinds_executor_check CHECK ((executor = ANY (ARRAY['system'::text, 'runtime'::text, 'docker'::text])))
);

CREATE TABLE spotter_private.task_logs (
    task_id bigint NOT NULL,
    line bigint NOT NULL,
    entry jsonb NOT NULL
);

CREATE VIEW spotter.tasks AS
 SELECT task.id,
    kind.owner_id,
    kind.identifier AS task_identifier,
    task.status,
    task.data,
    task.invocation,
    task.attempts,
    task.result,
    task.error,
    task.progress,
    (COALESCE(task.history, '[]'::jsonb) || spotter_private.attempt_log(task.attempts, task.started_at, task.finished_at,
        CASE task.status
            WHEN 'succeeded'::text THEN 'success'::text
            WHEN 'failed'::text THEN 'error'::text
            ELSE NULL::text
        END, task.error)) AS system_log,
    ( SELECT COALESCE(jsonb_agg(log.entry ORDER BY log.line), '[]'::jsonb) AS "coalesce"
           FROM spotter_private.task_logs log
          WHERE (log.task_id = task.id)) AS task_log,
    (task.targets ->> 'userId'::text) AS target_user_id,
    (task.targets ->> 'folderId'::text) AS target_location_folder_id,
    (task.targets ->> 'objectKey'::text) AS target_location_object_key,
    task.created_at,
    task.run_at,
    task.started_at,
    task.finished_at
   FROM (( SELECT queue.id,
            queue.kind_id,
                CASE
                    WHEN (queue.lease_id IS NULL) THEN 'queued'::text
                    ELSE 'running'::text
                END AS status,
            queue.data,
            queue.invocation,
            queue.attempts,
            NULL::jsonb AS result,
            NULL::jsonb AS error,
            queue.progress,
            queue.history,
            queue.targets,
            queue.created_at,
            queue.run_at,
            queue.started_at,
            NULL::timestamp with time zone AS finished_at
           FROM spotter_private.queue
        UNION ALL
         SELECT finished_tasks.id,
            finished_tasks.kind_id,
            finished_tasks.status,
            finished_tasks.data,
            finished_tasks.invocation,
            finished_tasks.attempts,
            finished_tasks.result,
            finished_tasks.error,
            finished_tasks.progress,
            finished_tasks.history,
            finished_tasks.targets,
            finished_tasks.created_at,
            NULL::timestamp with time zone AS run_at,
            finished_tasks.started_at,
            finished_tasks.finished_at
           FROM spotter_private.finished_tasks) task
     LEFT JOIN spotter_private.task_kinds kind ON ((task.kind_id = kind.id)));

CREATE TABLE spotter_private.users (
    id text NOT NULL,
    email text,
    email_verified boolean NOT NULL,
    email_notifications boolean NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE VIEW spotter.users AS
 SELECT users.id,
    users.email,
    users.email_verified,
    users.email_notifications,
    users.created_at
   FROM spotter_private.users;

CREATE TABLE spotter_migrations._yoyo_log (
    id character varying(36) NOT NULL,
    migration_hash character varying(64),
    migration_id character varying(255),
    operation character varying(10),
    username character varying(255),
    hostname character varying(255),
    comment character varying(255),
    created_at_utc timestamp without time zone
);

CREATE TABLE spotter_migrations._yoyo_migration (
    migration_hash character varying(64) NOT NULL,
    migration_id character varying(255),
    applied_at_utc timestamp without time zone
);

CREATE TABLE spotter_migrations._yoyo_version (
    version integer NOT NULL,
    installed_at_utc timestamp without time zone
);

CREATE TABLE spotter_private.apps (
    slug text NOT NULL,
    manifest jsonb NOT NULL,
    subscriptions text[] NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_private.automations (
    studio_id text NOT NULL,
    type text NOT NULL,
    enabled boolean NOT NULL,
    name text,
    threshold numeric,
    unit text,
    assignee_mode text,
    assignee_coach_ids text[],
    notify boolean,
    notify_body text,
    form_types text[],
    form_ids text[],
    plan_ids text[] NOT NULL,
    once boolean NOT NULL,
    days_by_frequency jsonb,
    flow text,
    document jsonb NOT NULL
);

CREATE TABLE spotter_private.blocks (
    studio_id text NOT NULL,
    type text NOT NULL,
    ordinal integer NOT NULL,
    enabled boolean NOT NULL,
    name text,
    threshold numeric,
    unit text,
    assignee_mode text,
    assignee_coach_ids text[],
    notify boolean,
    notify_body text,
    form_types text[],
    form_ids text[]
);

CREATE TABLE spotter_private.core_events (
    identifier text NOT NULL,
    only_if_subscribed boolean NOT NULL
);

CREATE TABLE spotter_private.demo_studios (
    studio_id text NOT NULL
);

CREATE TABLE spotter_private.email_tokens (
    token_hash bytea NOT NULL,
    user_id text NOT NULL,
    email text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE spotter_private.flow_nodes (
    studio_id text NOT NULL,
    flow text NOT NULL,
    node text NOT NULL,
    kind text NOT NULL,
    steps text[] NOT NULL,
    stop text,
    next text,
    otherwise text,
    condition text,
    wait_seconds double precision,
    wait_from_start boolean,
    body text,
    block integer,
    name text,
    assignee_mode text,
    assignee_coach_ids text[],
    CONSTRAINT flow_nodes_kind_check CHECK ((kind = ANY (ARRAY['start'::text, 'task'::text, 'message'::text, 'wait'::text, 'branch'::text])))
);

CREATE TABLE spotter_private.idempotency_keys (
    kind_id integer NOT NULL,
    key text NOT NULL,
    task_id bigint NOT NULL
);

CREATE TABLE spotter_private.installation (
    only_row boolean DEFAULT true NOT NULL,
    version integer NOT NULL,
    routines_hash text NOT NULL,
    override_hash text,
    search_path text,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);

ALTER TABLE spotter_private.items ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.large_sources (
    name text NOT NULL
);

CREATE TABLE spotter_private.leases (
    id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    worker text NOT NULL,
    exclusive_kind_id integer,
    task_ids bigint[] NOT NULL
);
ALTER TABLE ONLY spotter_private.leases ALTER COLUMN task_ids SET STORAGE EXTERNAL;

ALTER TABLE spotter_private.leases ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME spotter_private.leases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.notification_scopes (
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text,
    CONSTRAINT notification_scopes_scope_check CHECK ((scope = ANY (ARRAY['SERVER'::text, 'FOLDER'::text, 'FOLDER_OBJECT'::text])))
);

ALTER TABLE spotter_private.notifications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.notifications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.outbox ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.outbox_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.pending_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.pending_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.queue ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME spotter_private.queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.quiet_hours (
    only_row boolean DEFAULT true NOT NULL,
    starts time without time zone NOT NULL,
    ends time without time zone NOT NULL,
    CONSTRAINT quiet_hours_only_row_check CHECK (only_row)
);

ALTER TABLE spotter_private.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.scheduler_seen (
    only_row boolean DEFAULT true NOT NULL,
    CONSTRAINT scheduler_seen_only_row_check CHECK (only_row)
);

ALTER TABLE spotter_private.sweeps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.sweeps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.task_kinds ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.task_kinds_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.task_updates (
    watcher_id uuid NOT NULL,
    id bigint NOT NULL,
    body jsonb NOT NULL
);

ALTER TABLE spotter_private.task_updates ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.task_updates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.triggers (
    id bigint NOT NULL,
    owner_id text NOT NULL,
    source text NOT NULL,
    definition jsonb NOT NULL,
    trigger_key text GENERATED ALWAYS AS ((definition ->> 'triggerKey'::text)) STORED,
    event_identifier text GENERATED ALWAYS AS ((definition ->> 'eventIdentifier'::text)) STORED,
    next_bucket timestamp with time zone,
    CONSTRAINT triggers_check CHECK (((next_bucket IS NULL) OR ((definition ->> 'kind'::text) = 'schedule'::text))),
    CONSTRAINT triggers_source_check CHECK ((source = ANY (ARRAY['manifest'::text, 'registered'::text])))
);

ALTER TABLE spotter_private.triggers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.triggers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.unfolded_events (
    event_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    aggregation_key text NOT NULL COLLATE pg_catalog."C",
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    object_key text,
    target_user_id text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

CREATE TABLE spotter_private.watchers (
    id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    owner_id text,
    task_id bigint
);

CREATE TABLE spotter_private.zones (
    name text NOT NULL
);

CREATE TABLE spotter_source.client_coaches (
    studio_id text NOT NULL,
    client_id text NOT NULL,
    coach_id text NOT NULL,
    assigned_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.clients (
    studio_id text NOT NULL,
    id text NOT NULL,
    first_name text NOT NULL,
    last_name text,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    coach_id text,
    timezone text,
    birth_date date,
    last_seen_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);

CREATE TABLE spotter_source.coaches (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    is_owner boolean DEFAULT false NOT NULL,
    active boolean DEFAULT true NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.form_assignments (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    due_at timestamp with time zone
);

CREATE TABLE spotter_source.form_responses (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    answers jsonb DEFAULT '{}'::jsonb NOT NULL,
    submitted_at timestamp with time zone DEFAULT now() NOT NULL,
    feedback_sent_at timestamp with time zone
);

CREATE TABLE spotter_source.form_templates (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    type text NOT NULL,
    fields jsonb DEFAULT '[]'::jsonb NOT NULL
);

CREATE TABLE spotter_source.meal_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    calories numeric,
    consumed_at timestamp with time zone NOT NULL
);

CREATE TABLE spotter_source.programs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    is_file boolean DEFAULT false NOT NULL,
    daily_kcal numeric[],
    workouts_per_week integer,
    cardio_minutes numeric,
    cardio_per text,
    cardio_by_label jsonb,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.studios (
    id text NOT NULL,
    name text NOT NULL,
    timezone text,
    locale text,
    deleted_at timestamp with time zone
);

CREATE TABLE spotter_source.subscriptions (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    plan_id text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    starts_at timestamp with time zone DEFAULT now() NOT NULL,
    ends_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.technique_videos (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    url text NOT NULL,
    exercise_id text,
    exercise_name text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.workout_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    label text,
    completed_at timestamp with time zone
);

INSERT INTO spotter_migrations._yoyo_migration VALUES
	('dbff7689ad138aff8d3adfda3c1d7beff5a10d4c5d3a2bb497348421f5cc8e4c', '0001_installation', '2027-01-02 12:26:22.408035'),
	('c696a6099912d28ac82ee94f3d75e62ed80869e4abd7f28a4a0353934ac7abb5', '0002_runtime', '2027-01-02 12:26:22.426454'),
	('6ce90e6a4c9e220cbc27dfffc4be83f9d0bb79a6b500e85ba1256b63ca777b4b', '0003_sources', '2027-01-02 12:26:22.443263'),
	('3d95f0c6a428a3d8e2e16f37904ca5c2c9f5075a9e018e5ca75dbec5cfa1916c', '0004_coaching', '2027-01-02 12:26:22.459267'),
	('0ecb3a71a546ddb3b53cf5dfb26f9b713e679d07a76c89ba025d466bef2296df', '0005_core_tasks', '2027-01-02 12:26:22.471931');

INSERT INTO spotter_migrations._yoyo_version VALUES
	(2, '2027-01-02 12:26:22.372265');

INSERT INTO spotter_private.analyses VALUES
	('uploads', 'squat.mp4', 19, '1798892783752745022', '2026-06-09 09:00:00+00', 'f98d5841ad15a2a90193ffb5b484c5b7ba0490734206437be85840fca5508c58', NULL, NULL, NULL, NULL, NULL, NULL),
	('uploads', 'front.png', 75, '1798892783752640596', '2026-06-09 09:00:00+00', 'b33685e3149fff757e2bda226500fe616aad8ffa2342aa53ea9ef6653637c593', 'image/png', 8, 6, NULL, '\x524946463e0000005745425056503820320000005001009d012a0800060001402625a00004338000fef2eb7ffff9b03ffb37ff8f7bc1ffffd2e0fffe9707fff4b83ff45c0000', '\x524946463e0000005745425056503820320000005001009d012a0800060001402625a00004338000fef2eb7ffff9b03ffb37ff8f7bc1ffffd2e0fffe9707fff4b83ff45c0000'),
	('uploads', 'broken.jpg', 13, '1798892783752715518', '2026-06-09 09:00:00+00', 'bf891ea46ead4993e89aa7da02ab8c23dd50f29e9aae64607105363a5f070e03', NULL, NULL, NULL, 'the file is not an image, or is corrupt', NULL, NULL);

INSERT INTO spotter_private.apps VALUES
	('core', '{"kinds": [{"handler": "sweep", "executor": "system", "harmless": false, "exclusive": true, "identifier": "sweep"}, {"handler": "check_scheduled_forms", "executor": "system", "harmless": false, "exclusive": true, "identifier": "check_scheduled_forms"}, {"handler": "advance_flows", "executor": "system", "harmless": false, "exclusive": true, "identifier": "advance_flows"}, {"handler": "deliver_messages", "executor": "system", "harmless": false, "exclusive": true, "identifier": "deliver_messages"}, {"handler": "form_filled", "executor": "system", "harmless": true, "exclusive": false, "identifier": "form_filled"}, {"handler": "form_feedback_sent", "executor": "system", "harmless": true, "exclusive": false, "identifier": "form_feedback_sent"}, {"handler": "form_sent", "executor": "system", "harmless": true, "exclusive": false, "identifier": "form_sent"}, {"handler": "subscription_assigned", "executor": "system", "harmless": true, "exclusive": false, "identifier": "subscription_assigned"}, {"handler": "coaches_changed", "executor": "system", "harmless": true, "exclusive": false, "identifier": "coaches_changed"}, {"handler": "client_changed", "executor": "system", "harmless": true, "exclusive": false, "identifier": "client_changed"}, {"handler": "reindex_folder", "executor": "system", "harmless": false, "exclusive": false, "identifier": "reindex_folder"}, {"handler": "analyze_object", "executor": "system", "harmless": false, "exclusive": false, "identifier": "analyze_object"}, {"handler": "send_email_verification_link", "executor": "system", "harmless": false, "exclusive": false, "identifier": "send_email_verification_link"}, {"handler": "create_event_notifications", "executor": "system", "harmless": false, "exclusive": true, "identifier": "create_event_notifications"}, {"handler": "build_notification_deliveries", "executor": "system", "harmless": false, "exclusive": false, "identifier": "build_notification_deliveries"}, {"handler": "send_notification_emails", "executor": "system", "harmless": false, "exclusive": true, "identifier": "send_notification_emails"}], "events": {"form_sent": false, "form_filled": false, "object_added": false, "client_changed": false, "folder_scanned": false, "object_removed": false, "object_updated": false, "coaches_changed": false, "inbox_item_closed": true, "inbox_item_opened": true, "form_feedback_sent": false, "new_user_registered": false, "docker_task_enqueued": true, "subscription_assigned": false, "serverless_task_enqueued": true}, "triggers": [{"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 1}, "triggerKey": "task-generator-hourly", "taskIdentifier": "sweep"}, {"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 1}, "triggerKey": "scheduled-forms-hourly", "taskIdentifier": "check_scheduled_forms"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_filled", "eventIdentifier": "core:form_filled"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_feedback_sent", "eventIdentifier": "core:form_feedback_sent"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_sent", "eventIdentifier": "core:form_sent"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "subscription_assigned", "eventIdentifier": "core:subscription_assigned"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "coaches_changed", "eventIdentifier": "core:coaches_changed"}, {"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "client_changed", "eventIdentifier": "core:client_changed"}, {"kind": "event", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "analyze_object", "eventIdentifier": "core:object_added"}, {"kind": "event", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "analyze_object", "eventIdentifier": "core:object_updated"}, {"kind": "event", "condition": "event.data.userEmail && event.data.userEmailVerified === false", "dataTemplate": {"userId": "{{ event.data.userId }}", "userEmail": "{{ event.data.userEmail }}"}, "taskIdentifier": "send_email_verification_link", "eventIdentifier": "core:new_user_registered"}]}', '{core:client_changed,core:coaches_changed,core:form_feedback_sent,core:form_filled,core:form_sent,core:new_user_registered,core:object_added,core:object_updated,core:subscription_assigned}', true, '2027-01-02 12:26:22.537735+00'),
	('checkins', '{"slug": "checkins", "label": "Check-ins", "tasks": [{"label": "Review a weigh-in", "handler": {"type": "runtime", "identifier": "review"}, "identifier": "review_weigh_in", "description": "Compares a weight with the one before"}, {"label": "Build a report", "handler": {"type": "runtime", "identifier": "report"}, "identifier": "build_report", "description": "Covers the last four weeks", "timeoutSeconds": 60.0}, {"label": "Notify the coach", "handler": {"type": "runtime", "identifier": "notify"}, "identifier": "notify_coach", "description": "Sends one line of text"}], "triggers": [{"kind": "event", "condition": "event.data.kg > 0 && event.data.previousKg > 0", "onComplete": [{"condition": "task.success && task.result.large", "dataTemplate": {"text": "{{ task.data.name }} moved {{ task.data.change }} kg"}, "taskIdentifier": "notify_coach"}], "dataTemplate": {"name": "{{ event.data.name }}", "change": "{{ event.data.kg - event.data.previousKg }}"}, "taskIdentifier": "review_weigh_in", "eventIdentifier": "weighed_in"}, {"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 6}, "triggerKey": "refresh", "taskIdentifier": "build_report"}, {"kind": "schedule", "config": {"kind": "cron", "timezone": "Asia/Jerusalem", "expression": "0 8 * * 0"}, "onComplete": [{"dataTemplate": {"text": "The weekly report {{ task.success ? ''is ready'' : ''failed'' }}"}, "taskIdentifier": "notify_coach"}], "triggerKey": "sunday_report", "taskIdentifier": "build_report"}, {"kind": "user_action", "scope": {"user": {"permissions": ["READ_REPORTS"]}}, "onProgress": [{"condition": "progressReport.details.percent === 50", "dataTemplate": {"text": "Your report is half done"}, "taskIdentifier": "notify_coach"}], "taskIdentifier": "build_report"}], "description": "Reviews trainees'' weigh-ins and reports on them.", "runtimeWorkers": {"notify": {"entrypoint": "notify.py", "description": "Tells the coach"}, "report": {"entrypoint": "report.py", "description": "Builds a report, week by week"}, "review": {"entrypoint": "review.py", "description": "Judges one weigh-in"}}}', '{}', true, '2027-01-02 12:26:23.740947+00'),
	('videoreview', '{"slug": "videoreview", "label": "Video review", "tasks": [{"label": "Request a review", "handler": {"type": "runtime", "identifier": "request_review"}, "identifier": "request_review", "description": "Works out whose video it is, and announces it."}], "triggers": [{"kind": "event", "condition": "event.data.mediaType === ''VIDEO''", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "request_review", "eventIdentifier": "core:object_added"}], "description": "Asks a folder''s members to review each new video.", "runtimeWorkers": {"request_review": {"entrypoint": "request_review.py", "description": "Emits review_requested."}}, "subscribedCoreEvents": ["core:object_added"]}', '{core:object_added}', false, '2027-01-02 12:26:23.744963+00');

INSERT INTO spotter_private.automations VALUES
	('demo1', 'CALORIE_UNDER', true, NULL, NULL, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL, '{}', false, NULL, NULL, '{"type": "CALORIE_UNDER", "notify": true, "studioId": "demo1", "notifyBody": "Hello {first name}"}'),
	('demo1', 'CALORIE_OVER', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "CALORIE_OVER", "studioId": "demo1"}'),
	('demo1', 'NEW_CLIENT_IN_PLAN', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "NEW_CLIENT_IN_PLAN", "studioId": "demo1"}'),
	('demo2', 'AEROBIC_MISSED', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "AEROBIC_MISSED", "studioId": "demo2"}'),
	('demo2', 'PLAN_EXPIRING', true, NULL, 30, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL, '{}', false, NULL, NULL, '{"type": "PLAN_EXPIRING", "notify": true, "studioId": "demo2", "notifyBody": "Hello {first name}", "thresholdValue": 30}'),
	('s1', 'NO_WORKOUT', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', true, '{"low": 9.0, "high": 2.0}', NULL, '{"type": "NO_WORKOUT", "repeat": "once", "studioId": "s1", "thresholdByFrequency": {"low": 9, "high": 2}}'),
	('s1', 'FORM_FILLED', true, NULL, NULL, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL, '{}', false, NULL, NULL, '{"type": "FORM_FILLED", "notify": true, "studioId": "s1", "notifyBody": "Hello {first name}"}'),
	('s1', 'FORM_RATING_BELOW', true, NULL, NULL, NULL, 'SPECIFIC', '{other}', NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "FORM_RATING_BELOW", "studioId": "s1", "assigneeMode": "SPECIFIC", "assigneeCoachIds": ["other"]}'),
	('s1', 'FORM_FEEDBACK_SENT', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{CHECK_IN}', NULL, '{}', false, NULL, NULL, '{"type": "FORM_FEEDBACK_SENT", "studioId": "s1", "formTypes": ["CHECK_IN"]}'),
	('s1', 'SUBSCRIPTION_ASSIGNED', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, '8b2ab8ea6dea30ebe9cb6196', '{"type": "SUBSCRIPTION_ASSIGNED", "tasks": [{"notify": true, "notifyBody": "Hello {first name}", "thresholdValue": 0}, {"notify": true, "notifyBody": "Hello {first name}", "thresholdValue": 2}, {"notify": true, "notifyBody": "Hello {first name}", "thresholdValue": 5}], "studioId": "s1"}'),
	('s2', 'INACTIVE', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, 'e2dd35bf4974d4529a46ff21', '{"flow": {"nodes": [{"id": "hello", "body": "שלום {שם פרטי}", "type": "message"}, {"id": "rest", "type": "wait", "value": 2}, {"id": "fork", "else": "write", "type": "branch", "condition": "client.id.endsWith(''1'')"}, {"id": "call", "name": "Call", "next": "goodbye", "type": "task", "assign": "owner"}, {"id": "write", "type": "task"}, {"id": "goodbye", "body": "Goodbye", "type": "message"}]}, "type": "INACTIVE", "studioId": "s2"}'),
	('s2', 'FORM_FILLED', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, 'e2dd35bf4974d4529a46ff21', '{"flow": {"nodes": [{"id": "hello", "body": "שלום {שם פרטי}", "type": "message"}, {"id": "rest", "type": "wait", "value": 2}, {"id": "fork", "else": "write", "type": "branch", "condition": "client.id.endsWith(''1'')"}, {"id": "call", "name": "Call", "next": "goodbye", "type": "task", "assign": "owner"}, {"id": "write", "type": "task"}, {"id": "goodbye", "body": "Goodbye", "type": "message"}]}, "type": "FORM_FILLED", "studioId": "s2"}'),
	('s2', 'NEW_CLIENT_IN_PLAN', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{p1}', false, NULL, 'e2dd35bf4974d4529a46ff21', '{"flow": {"nodes": [{"id": "hello", "body": "שלום {שם פרטי}", "type": "message"}, {"id": "rest", "type": "wait", "value": 2}, {"id": "fork", "else": "write", "type": "branch", "condition": "client.id.endsWith(''1'')"}, {"id": "call", "name": "Call", "next": "goodbye", "type": "task", "assign": "owner"}, {"id": "write", "type": "task"}, {"id": "goodbye", "body": "Goodbye", "type": "message"}]}, "type": "NEW_CLIENT_IN_PLAN", "planIds": ["p1"], "studioId": "s2"}'),
	('s2', 'SUBSCRIPTION_ASSIGNED', true, NULL, 36, 'hours', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, '544714f30d51a91babe2992d', '{"flow": {"nodes": [{"id": "hello", "body": "שלום {שם פרטי}", "type": "message"}, {"id": "rest", "type": "wait", "value": 2}, {"id": "fork", "else": "write", "type": "branch", "condition": "client.id.endsWith(''1'')"}, {"id": "call", "name": "Call", "next": "goodbye", "type": "task", "assign": "owner"}, {"id": "write", "type": "task"}, {"id": "goodbye", "body": "Goodbye", "type": "message"}]}, "type": "SUBSCRIPTION_ASSIGNED", "studioId": "s2", "thresholdUnit": "hours", "thresholdValue": 36}'),
	('s2', 'NO_WORKOUT', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "NO_WORKOUT", "enabled": false, "studioId": "s2"}'),
	('s1', 'INACTIVE', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "INACTIVE", "tasks": [{"notify": true, "notifyBody": "Hello {first name}", "thresholdValue": 4}, {"thresholdValue": 14}], "studioId": "s1"}'),
	('s1', 'FORM_SENT', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, '{"type": "FORM_SENT", "tasks": [{"name": "A form went out", "ordinal": 1}], "studioId": "s1"}');

INSERT INTO spotter_private.blocks VALUES
	('s1', 'SUBSCRIPTION_ASSIGNED', 0, true, NULL, 0, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL),
	('s1', 'SUBSCRIPTION_ASSIGNED', 1, true, NULL, 2, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL),
	('s1', 'SUBSCRIPTION_ASSIGNED', 2, true, NULL, 5, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL),
	('s1', 'INACTIVE', 0, true, NULL, 4, NULL, NULL, NULL, true, 'Hello {first name}', NULL, NULL),
	('s1', 'INACTIVE', 1, true, NULL, 14, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('s1', 'FORM_SENT', 1, true, 'A form went out', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO spotter_private.core_events VALUES
	('serverless_task_enqueued', true),
	('docker_task_enqueued', true),
	('form_filled', false),
	('form_feedback_sent', false),
	('form_sent', false),
	('subscription_assigned', false),
	('coaches_changed', false),
	('client_changed', false),
	('inbox_item_opened', true),
	('inbox_item_closed', true),
	('object_added', false),
	('object_updated', false),
	('object_removed', false),
	('folder_scanned', false),
	('new_user_registered', false);

INSERT INTO spotter_private.deliveries VALUES
	(2, 'coach', '{"object_added": 3, "folder_scanned": 1}', NULL, 'pending', 0, '-infinity', NULL),
	(2, 'owner', '{"object_added": 3, "folder_scanned": 1}', '2026-06-09 09:00:00+00', 'off', 0, '-infinity', NULL);

INSERT INTO spotter_private.demo_studios VALUES
	('demo1'),
	('demo2');

INSERT INTO spotter_private.finished_tasks VALUES
	(1, '2027-01-02 12:26:22.817104+00', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 6}', NULL, NULL, NULL),
	(2, '2027-01-02 12:26:22.91591+00', '2026-05-22 09:00:00+00', '2026-05-22 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 0}', NULL, NULL, NULL),
	(4, '2027-01-02 12:26:23.070741+00', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 3}', NULL, NULL, NULL),
	(3, '2027-01-02 12:26:23.068728+00', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 4, "seconds": 0, "messages": 4, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(6, '2027-01-02 12:26:23.174958+00', '2026-05-26 09:00:00+00', '2026-05-26 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 1}', NULL, NULL, NULL),
	(5, '2027-01-02 12:26:23.173022+00', '2026-05-26 09:00:00+00', '2026-05-26 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 3, "seconds": 0, "messages": 4, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(7, '2027-01-02 12:26:23.221903+00', '2026-05-26 09:00:00+00', '2026-05-26 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 1}', NULL, NULL, NULL),
	(8, '2027-01-02 12:26:23.298257+00', '2026-05-28 09:00:00+00', '2026-05-28 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0, "messages": 1, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(9, '2027-01-02 12:26:23.300308+00', '2026-05-28 09:00:00+00', '2026-05-28 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 0}', NULL, NULL, NULL),
	(10, '2027-01-02 12:26:23.395976+00', '2026-05-31 09:00:00+00', '2026-05-31 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0, "messages": 1, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(11, '2027-01-02 12:26:23.397911+00', '2026-05-31 09:00:00+00', '2026-05-31 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 1}', NULL, NULL, NULL),
	(13, '2027-01-02 12:26:23.549754+00', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 4}', NULL, NULL, NULL),
	(12, '2027-01-02 12:26:23.547981+00', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0, "messages": 1, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(15, '2027-01-02 12:26:23.645461+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 0}', NULL, NULL, NULL),
	(14, '2027-01-02 12:26:23.643615+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 3, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"runs": 0, "woken": 0, "closed": 0, "failed": 0, "raised": 3, "seconds": 0, "messages": 4, "reopened": 0, "reassigned": 0}', NULL, NULL, NULL),
	(16, '2027-01-02 12:26:23.688984+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 4, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"sent": 1}', NULL, NULL, NULL),
	(19, '2026-06-09 09:00:00+00', NULL, '2026-06-09 09:00:00+00', 18, 0, 'cancelled', '{}', '{"kind": "app_action", "invokeContext": {"requestId": "194ccab9-cfe4-45c1-80bb-02d6fd9ac2a7"}}', NULL, NULL, NULL, NULL, NULL, NULL),
	(18, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 17, 1, 'failed', '{"change": "fails"}', '{"kind": "app_action", "invokeContext": {"requestId": "76eed1e7-2297-4641-958a-48a79b8ea0d6"}}', NULL, NULL, NULL, '{"code": "HANDLER_ERROR", "details": {"traceback": "  File \"/tmp/tmp1ug5b_wy/engine/spotter/runtime/worker/lanes.py\", line 146, in _consume\n    outcome = outcomes.succeeded(task, handler(task))\n                                       ^^^^^^^^^^^^^\n  File \"/work/trees/upgrades/tests/upgrade/released/checkins/workers/review.py\", line 5, in handle\n    return {\"large\": abs(task.data[\"change\"]) >= float(task.env[\"LARGE_CHANGE_KG\"])}\n                     ^^^^^^^^^^^^^^^^^^^^^^^^\n"}, "message": "TypeError: bad operand type for abs(): ''str''"}', NULL, NULL),
	(25, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 17, 1, 'succeeded', '{"name": "c1", "change": 10}', '{"kind": "event", "invokeContext": {"eventId": 7, "emitterId": "checkins", "eventData": {"kg": 80, "name": "c1", "previousKg": 70}, "eventIdentifier": "weighed_in"}}', '{"onComplete": [{"condition": "task.success && task.result.large", "dataTemplate": {"text": "{{ task.data.name }} moved {{ task.data.change }} kg"}, "taskIdentifier": "notify_coach"}]}', NULL, '{"large": true}', NULL, NULL, NULL),
	(17, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 18, 1, 'succeeded', '{}', '{"kind": "app_action", "invokeContext": {"requestId": "6bcde3da-a610-4b65-9aa7-1da620edb59f"}}', NULL, NULL, '{"weeks": 4}', NULL, '{"details": {"label": "week 4", "percent": 100}, "timestamp": "2026-06-09T09:00:00.000Z", "executorMetadata": {"type": "runtime", "metadata": {"workerIdentifier": "report"}}}', NULL),
	(26, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 19, 1, 'succeeded', '{"text": "c1 moved 10 kg"}', '{"kind": "task_complete_child", "invokeContext": {"parentTask": {"id": 25, "error": null, "result": {"large": true}, "success": true, "identifier": "review_weigh_in"}}}', NULL, NULL, NULL, NULL, NULL, NULL),
	(20, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 13, 1, 'failed', '{"userId": "owner", "userEmail": "owner@example.com"}', '{"kind": "event", "invokeContext": {"eventId": 2, "emitterId": "core", "eventData": {"userId": "owner", "userEmail": "owner@example.com", "userEmailVerified": false}, "targetUserId": "owner", "eventIdentifier": "new_user_registered"}}', NULL, '{"userId": "owner", "folderId": null, "objectKey": null}', NULL, '{"code": "SpotterError", "message": "cannot send mail: set SPOTTER_SMTP_URL where the worker runs, as in smtp://USER:PASSWORD@HOST:587 or smtps://..., with the password percent-encoded"}', NULL, NULL),
	(23, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 12, 1, 'succeeded', '{"folderId": "uploads", "objectKey": "squat.mp4"}', '{"kind": "event", "invokeContext": {"eventId": 5, "emitterId": "core", "eventData": {"filename": "squat.mp4", "folderId": "uploads", "mimeType": "video/mp4", "mediaType": "VIDEO", "objectKey": "squat.mp4", "sizeBytes": 19}, "targetLocation": {"folderId": "uploads", "objectKey": "squat.mp4"}, "eventIdentifier": "object_added"}}', NULL, '{"userId": null, "folderId": "uploads", "objectKey": "squat.mp4"}', '{"width": null, "height": null, "sha256": "f98d5841ad15a2a90193ffb5b484c5b7ba0490734206437be85840fca5508c58", "mimeType": "video/mp4"}', NULL, NULL, NULL),
	(22, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 12, 1, 'succeeded', '{"folderId": "uploads", "objectKey": "front.png"}', '{"kind": "event", "invokeContext": {"eventId": 4, "emitterId": "core", "eventData": {"filename": "front.png", "folderId": "uploads", "mimeType": "image/png", "mediaType": "IMAGE", "objectKey": "front.png", "sizeBytes": 75}, "targetLocation": {"folderId": "uploads", "objectKey": "front.png"}, "eventIdentifier": "object_added"}}', NULL, '{"userId": null, "folderId": "uploads", "objectKey": "front.png"}', '{"width": 8, "height": 6, "sha256": "b33685e3149fff757e2bda226500fe616aad8ffa2342aa53ea9ef6653637c593", "mimeType": "image/png"}', NULL, NULL, NULL),
	(21, '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', 12, 1, 'failed', '{"folderId": "uploads", "objectKey": "broken.jpg"}', '{"kind": "event", "invokeContext": {"eventId": 3, "emitterId": "core", "eventData": {"filename": "broken.jpg", "folderId": "uploads", "mimeType": "image/jpeg", "mediaType": "IMAGE", "objectKey": "broken.jpg", "sizeBytes": 13}, "targetLocation": {"folderId": "uploads", "objectKey": "broken.jpg"}, "eventIdentifier": "object_added"}}', NULL, '{"userId": null, "folderId": "uploads", "objectKey": "broken.jpg"}', NULL, '{"code": "BAD_OBJECT", "message": "the file is not an image, or is corrupt"}', NULL, NULL),
	(27, '2027-01-02 12:26:23.876649+00', '2026-06-09 10:00:00+00', '2026-06-09 10:00:00+00', 14, 1, 'succeeded', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"notifications": 2}', NULL, NULL, NULL),
	(28, '2026-06-09 10:00:00+00', '2026-06-09 10:00:00+00', '2026-06-09 10:00:00+00', 15, 1, 'succeeded', '{"notificationIds": [1, 2]}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, '{"deliveries": 2}', NULL, NULL, NULL),
	(29, '2027-01-02 12:26:23.902893+00', '2026-06-09 10:00:00+00', '2026-06-09 10:00:00+00', 16, 1, 'failed', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, NULL, '{"code": "SpotterError", "message": "cannot send mail: set SPOTTER_SMTP_URL where the worker runs, as in smtp://USER:PASSWORD@HOST:587 or smtps://..., with the password percent-encoded"}', NULL, NULL),
	(31, '2027-01-02 12:26:24.312288+00', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', 16, 1, 'failed', '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, NULL, '{"code": "SpotterError", "message": "cannot send mail: set SPOTTER_SMTP_URL where the worker runs, as in smtp://USER:PASSWORD@HOST:587 or smtps://..., with the password percent-encoded"}', NULL, NULL);

INSERT INTO spotter_private.flow_nodes VALUES
	('s1', '8b2ab8ea6dea30ebe9cb6196', '', 'start', '{t0,m0}', 'delay1', 't0', NULL, NULL, NULL, false, NULL, 0, NULL, NULL, NULL),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 't0', 'task', '{t0,m0}', 'delay1', 'm0', NULL, NULL, NULL, false, NULL, 0, NULL, 'RESPONSIBLE', '{}'),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 'm0', 'message', '{m0}', 'delay1', 'delay1', NULL, NULL, NULL, false, 'Hello {first name}', 0, NULL, NULL, NULL),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 'delay1', 'wait', '{}', 'delay1', 't1', NULL, NULL, 172800, true, NULL, 0, NULL, NULL, NULL),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 't1', 'task', '{t1,m1}', 'delay2', 'm1', NULL, NULL, NULL, false, NULL, 1, NULL, 'RESPONSIBLE', '{}'),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 'm1', 'message', '{m1}', 'delay2', 'delay2', NULL, NULL, NULL, false, 'Hello {first name}', 1, NULL, NULL, NULL),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 'delay2', 'wait', '{}', 'delay2', 't2', NULL, NULL, 432000, true, NULL, 0, NULL, NULL, NULL),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 't2', 'task', '{t2,m2}', NULL, 'm2', NULL, NULL, NULL, false, NULL, 2, NULL, 'RESPONSIBLE', '{}'),
	('s1', '8b2ab8ea6dea30ebe9cb6196', 'm2', 'message', '{m2}', NULL, NULL, NULL, NULL, NULL, false, 'Hello {first name}', 2, NULL, NULL, NULL),
	('s2', 'e2dd35bf4974d4529a46ff21', '', 'start', '{hello}', 'rest', 'hello', NULL, NULL, NULL, false, NULL, 0, NULL, NULL, NULL),
	('s2', 'e2dd35bf4974d4529a46ff21', 'hello', 'message', '{hello}', 'rest', 'rest', NULL, NULL, NULL, false, 'שלום {שם פרטי}', 0, NULL, NULL, NULL),
	('s2', 'e2dd35bf4974d4529a46ff21', 'rest', 'wait', '{}', 'rest', 'fork', NULL, NULL, 172800, false, NULL, 0, NULL, NULL, NULL),
	('s2', 'e2dd35bf4974d4529a46ff21', 'fork', 'branch', '{}', 'fork', 'call', 'write', 'client.id.endsWith(''1'')', NULL, false, NULL, 0, NULL, NULL, NULL),
	('s2', 'e2dd35bf4974d4529a46ff21', 'call', 'task', '{call,goodbye}', NULL, 'goodbye', NULL, NULL, NULL, false, NULL, 0, 'Call', 'OWNER', '{}'),
	('s2', 'e2dd35bf4974d4529a46ff21', 'write', 'task', '{write,goodbye}', NULL, 'goodbye', NULL, NULL, NULL, false, NULL, 0, NULL, 'RESPONSIBLE', '{}'),
	('s2', 'e2dd35bf4974d4529a46ff21', 'goodbye', 'message', '{goodbye}', NULL, NULL, NULL, NULL, NULL, false, 'Goodbye', 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', '', 'start', '{}', 'delay', 'delay', NULL, NULL, NULL, false, NULL, 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', 'delay', 'wait', '{}', 'delay', 'hello', NULL, NULL, 129600, true, NULL, 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', 'hello', 'message', '{hello}', 'rest', 'rest', NULL, NULL, NULL, false, 'שלום {שם פרטי}', 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', 'rest', 'wait', '{}', 'rest', 'fork', NULL, NULL, 172800, false, NULL, 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', 'fork', 'branch', '{}', 'fork', 'call', 'write', 'client.id.endsWith(''1'')', NULL, false, NULL, 0, NULL, NULL, NULL),
	('s2', '544714f30d51a91babe2992d', 'call', 'task', '{call,goodbye}', NULL, 'goodbye', NULL, NULL, NULL, false, NULL, 0, 'Call', 'OWNER', '{}'),
	('s2', '544714f30d51a91babe2992d', 'write', 'task', '{write,goodbye}', NULL, 'goodbye', NULL, NULL, NULL, false, NULL, 0, NULL, 'RESPONSIBLE', '{}'),
	('s2', '544714f30d51a91babe2992d', 'goodbye', 'message', '{goodbye}', NULL, NULL, NULL, NULL, NULL, false, 'Goodbye', 0, NULL, NULL, NULL);

INSERT INTO spotter_private.folder_members VALUES
	('uploads', 'coach'),
	('uploads', 'owner');

INSERT INTO spotter_private.folders VALUES
	('uploads', '/tmp/spotter-uploads', '/tmp/spotter-uploads', '2027-01-02 12:26:23.769301+00');

INSERT INTO spotter_private.handled_events VALUES
	(1, '2026-06-09 09:00:00+00', 0, 'core', 'new_user_registered', '{"userId": "coach", "userEmail": "coach@example.com", "userEmailVerified": true}', 'coach', NULL, NULL, '2026-06-09 09:00:00+00'),
	(2, '2026-06-09 09:00:00+00', 0, 'core', 'new_user_registered', '{"userId": "owner", "userEmail": "owner@example.com", "userEmailVerified": false}', 'owner', NULL, NULL, '2026-06-09 09:00:00+00'),
	(3, '2026-06-09 09:00:00+00', 0, 'core', 'object_added', '{"filename": "broken.jpg", "folderId": "uploads", "mimeType": "image/jpeg", "mediaType": "IMAGE", "objectKey": "broken.jpg", "sizeBytes": 13}', NULL, 'uploads', 'broken.jpg', '2026-06-09 09:00:00+00'),
	(4, '2026-06-09 09:00:00+00', 0, 'core', 'object_added', '{"filename": "front.png", "folderId": "uploads", "mimeType": "image/png", "mediaType": "IMAGE", "objectKey": "front.png", "sizeBytes": 75}', NULL, 'uploads', 'front.png', '2026-06-09 09:00:00+00'),
	(5, '2026-06-09 09:00:00+00', 0, 'core', 'object_added', '{"filename": "squat.mp4", "folderId": "uploads", "mimeType": "video/mp4", "mediaType": "VIDEO", "objectKey": "squat.mp4", "sizeBytes": 19}', NULL, 'uploads', 'squat.mp4', '2026-06-09 09:00:00+00'),
	(6, '2026-06-09 09:00:00+00', 0, 'core', 'folder_scanned', '{"added": 3, "objects": 3, "removed": 0, "skipped": 0, "updated": 0, "folderId": "uploads", "problems": []}', NULL, 'uploads', NULL, '2026-06-09 09:00:00+00'),
	(7, '2026-06-09 09:00:00+00', 0, 'checkins', 'weighed_in', '{"kg": 80, "name": "c1", "previousKg": 70}', NULL, NULL, NULL, '2026-06-09 09:00:00+00'),
	(8, '2026-06-09 09:00:00+00', 1, 'checkins', 'report_built', '{"weeks": 4}', NULL, NULL, NULL, '2026-06-09 09:00:00+00');

INSERT INTO spotter_private.idempotency_keys VALUES
	(18, 'may', 17),
	(18, 'june', 32);

INSERT INTO spotter_private.installation VALUES
	(true, 5, 'c04aa33b8725ba97', NULL, 'public');

INSERT INTO spotter_private.items OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-05-19 09:00:00+00', '2026-05-19 09:00:00+00', NULL, '2026-05-19 09:00:00+00', 0, 1, 1, false, true, 's1', 'old2', 'INACTIVE', 'old2', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:old2', 'coach', 'Inactive trainee', NULL, '{}', '{}'),
	(2, '2026-05-19 09:00:00+00', '2026-05-19 09:00:00+00', '2026-07-01 09:00:00+00', NULL, 1, 1, 1, false, true, 's1', 'old3', 'INACTIVE', 'old3', 'SNOOZED', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:old3:t1', NULL, 'Inactive trainee', NULL, '{}', '{}'),
	(3, '2026-05-19 09:00:00+00', '2026-05-19 09:00:00+00', NULL, NULL, 0, 1, 1, false, true, 's1', 'old1', 'INACTIVE', 'old1', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'legacy-1', NULL, 'Inactive trainee', NULL, '{}', '{}'),
	(13, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 1, 1, 1, false, false, 's1', 'old2', 'INACTIVE', 'old2', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:old2:t1', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(14, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's1', 'old3', 'INACTIVE', 'old3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:old3', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(17, '2026-05-21 09:00:00+00', '2026-02-10 09:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's1', 'moved', 'NUTRITION_PLAN_STALE', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'NUTRITION_PLAN_STALE:moved', NULL, 'Nutrition program needs an update', 'Last updated on 2026-02-10.', '{"programId": "row5"}', '{"days": 100, "updatedOn": "2026-02-10"}'),
	(18, '2026-05-21 09:00:00+00', '2026-02-10 09:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's2', 'moved', 'NUTRITION_PLAN_STALE', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'NUTRITION_PLAN_STALE:moved', NULL, 'יש לעדכן את תוכנית התזונה', 'עודכנה לאחרונה בתאריך 2026-02-10.', '{"programId": "row12"}', '{"days": 100, "updatedOn": "2026-02-10"}'),
	(19, '2026-05-21 09:00:00+00', '2026-05-19 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'moved', 'TECHNIQUE_VIDEO', 'row4', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'TECHNIQUE_VIDEO:row4', NULL, 'Technique video to review', 'Sent on 2026-05-19.', '{"videoId": "row4", "videoUrl": "https://videos.example/1"}', '{"days": 2, "sentOn": "2026-05-19"}'),
	(20, '2026-05-21 09:00:00+00', '2026-05-19 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'moved', 'TECHNIQUE_VIDEO', 'row11', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'TECHNIQUE_VIDEO:row11', NULL, 'סרטון טכניקה ממתין לבדיקה', 'נשלח בתאריך 2026-05-19.', '{"videoId": "row11", "videoUrl": "https://videos.example/1"}', '{"days": 2, "sentOn": "2026-05-19"}'),
	(21, '2026-05-21 09:00:00+00', '2026-02-10 09:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's1', 'moved', 'TRAINING_PLAN_STALE', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'TRAINING_PLAN_STALE:moved', NULL, 'Training program needs an update', 'Last updated on 2026-02-10.', '{"programId": "row0"}', '{"days": 100, "updatedOn": "2026-02-10"}'),
	(22, '2026-05-21 09:00:00+00', '2026-02-10 09:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's2', 'moved', 'TRAINING_PLAN_STALE', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'TRAINING_PLAN_STALE:moved', NULL, 'יש לעדכן את תוכנית האימונים', 'עודכנה לאחרונה בתאריך 2026-02-10.', '{"programId": "row7"}', '{"days": 100, "updatedOn": "2026-02-10"}'),
	(4, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 1, 1, false, false, 's1', 'deleted', 'INACTIVE', 'deleted', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:deleted', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(5, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 1, 1, 1, false, false, 's1', 'deleted', 'INACTIVE', 'deleted', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:deleted:t1', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(6, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 1, 1, false, false, 's1', 'frozen', 'INACTIVE', 'frozen', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:frozen', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(7, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 1, 1, 1, false, false, 's1', 'frozen', 'INACTIVE', 'frozen', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:frozen:t1', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(16, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-06-07 09:00:00+00', 1, 1, 1, false, false, 's1', 'returns', 'INACTIVE', 'returns', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:returns:t1', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(10, '2026-05-21 09:00:00+00', '2026-03-12 09:00:00+00', NULL, '2026-06-09 09:00:00+00', 0, 1, 1, false, false, 's1', 'moved', 'INACTIVE', 'moved', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:moved', 'coach', 'Inactive trainee', 'Has not opened the app since 2026-03-12.', '{}', '{"days": 70, "since": "2026-03-12"}'),
	(11, '2026-05-21 09:00:00+00', '2026-03-12 09:00:00+00', '2026-06-12 09:00:00+00', NULL, 1, 1, 1, false, false, 's1', 'moved', 'INACTIVE', 'moved', 'SNOOZED', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:moved:t1', NULL, 'Inactive trainee', 'Has not opened the app since 2026-03-12.', '{}', '{"days": 70, "since": "2026-03-12"}'),
	(15, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 0, 1, 1, true, false, 's1', 'returns', 'INACTIVE', 'returns', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:returns', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(12, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 1, 1, 1, false, false, 's1', 'old1', 'INACTIVE', 'old1', 'OPEN', 'RESPONSIBLE', '{}', '{other,owner}', '{other,owner}', NULL, 'INACTIVE:old1:t1', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(53, '2026-06-09 09:00:00+00', NULL, NULL, '2026-06-09 09:00:00+00', NULL, NULL, 2, true, false, 's1', 'c2', 'MANUAL', NULL, 'DONE', 'RESPONSIBLE', '{}', '{owner}', '{owner}', NULL, NULL, 'coach', 'Send a card', NULL, '{}', '{}'),
	(54, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c:3', 'SUBSCRIPTION_ASSIGNED', 'c:3-0', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't0', 'SUBSCRIPTION_ASSIGNED:c%3A3-0:fx:t0', NULL, 'Subscription assigned', 'The subscription starts on 2026-06-10.', '{"planId": "p1", "subscriptionId": "c:3-0"}', '{"startsOn": "2026-06-10"}'),
	(55, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 1, 1, 2, false, false, 's1', 'c:3', 'FORM_SENT', 'c:3-0', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_SENT:c%3A3-0:t1', NULL, 'A form went out', 'Check-in was sent to the trainee.', '{"formName": "Check-in", "assignmentId": "c:3-0", "formTemplateId": "f1"}', '{}'),
	(56, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c:3', 'FORM_FILLED', 'c:3-0', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FILLED:c%3A3-0', NULL, 'Form filled in', 'Submitted Check-in.', '{"formName": "Check-in", "formResponseId": "c:3-0", "formTemplateId": "f1"}', '{}'),
	(82, '2026-06-10 09:00:00+00', '2026-05-11 04:53:42.702467+00', NULL, NULL, 0, 1, 3, false, false, 'demo2', 'c15', 'NUTRITION_PLAN_STALE', 'c15', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'NUTRITION_PLAN_STALE:c15', NULL, 'יש לעדכן את תוכנית התזונה', 'עודכנה לאחרונה בתאריך 2026-05-11.', '{"programId": "diet15"}', '{"days": 30, "updatedOn": "2026-05-11"}'),
	(8, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 1, 1, false, false, 's1', 'lapses', 'INACTIVE', 'lapses', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:lapses', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(9, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-22 09:00:00+00', 1, 1, 1, false, false, 's1', 'lapses', 'INACTIVE', 'lapses', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:lapses:t1', 'auto', 'Inactive trainee', 'Has not opened the app since 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(23, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't0', 'SUBSCRIPTION_ASSIGNED:c1-17:fx:t0', NULL, 'Subscription assigned', 'The subscription starts on 2026-05-24.', '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(25, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c1', 'FORM_FILLED', 'c1-17', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FILLED:c1-17', NULL, 'Form filled in', 'Submitted Check-in.', '{"formName": "Check-in", "formResponseId": "c1-17", "formTemplateId": "f1"}', '{}'),
	(26, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c1', 'FORM_RATING_BELOW', 'c1-17', 'OPEN', 'SPECIFIC', '{other}', '{other}', NULL, NULL, 'FORM_RATING_BELOW:c1-17', NULL, 'Low rating', 'Low rating in Check-in: q: 1', '{"formName": "Check-in", "ratingLabel": "q", "ratingValue": 1, "ratingSummary": "q: 1", "formResponseId": "c1-17", "formTemplateId": "f1", "ratingFieldKey": "q"}', '{"rating": 1, "lowRatings": 1}'),
	(27, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c1', 'FORM_FEEDBACK_SENT', 'c1-17', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FEEDBACK_SENT:c1-17', NULL, 'Feedback sent', 'Feedback was sent on Check-in.', '{"formName": "Check-in", "formResponseId": "c1-17", "formTemplateId": "f1"}', '{}'),
	(28, '2026-05-24 09:00:00+00', '2026-03-22 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'moved', 'NO_WORKOUT', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'NO_WORKOUT:moved', NULL, 'No workout', 'No completed workout since 2026-03-22.', '{}', '{"days": 63, "since": "2026-03-22", "allowedDays": 7}'),
	(29, '2026-05-24 09:00:00+00', '2026-03-12 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's2', 'moved', 'INACTIVE', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'INACTIVE:moved:fx:write', NULL, 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-03-12.', '{}', '{"days": 70, "since": "2026-03-12"}'),
	(30, '2026-05-24 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's2', 'old2', 'INACTIVE', 'old2', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'INACTIVE:old2:fx:write', NULL, 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(31, '2026-05-24 09:00:00+00', '2026-05-01 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's2', 'old3', 'INACTIVE', 'old3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'INACTIVE:old3:fx:write', NULL, 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(33, '2026-05-26 09:00:00+00', '2026-05-22 09:00:00+00', NULL, NULL, 0, 2, 1, false, false, 's1', 'lapses', 'INACTIVE', 'lapses', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:lapses:e2', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-22.', '{}', '{"days": 4, "since": "2026-05-22"}'),
	(34, '2026-05-26 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'c1', 'FORM_FILLED', 'c1-17', 'OPEN', 'OWNER', '{}', '{owner}', NULL, 'call', 'FORM_FILLED:c1-17:fx:call', NULL, 'Call', 'הטופס Check-in מולא.', '{"formName": "Check-in", "formResponseId": "c1-17", "formTemplateId": "f1"}', '{}'),
	(35, '2026-05-26 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'c1', 'NEW_CLIENT_IN_PLAN', 'c1:p1', 'OPEN', 'OWNER', '{}', '{owner}', NULL, 'call', 'NEW_CLIENT_IN_PLAN:c1:p1:fx:call', NULL, 'Call', 'הצטרף למסלול בתאריך 2026-05-24.', '{"planId": "p1", "subscriptionId": "c1-17"}', '{"days": 0, "joinedOn": "2026-05-24"}'),
	(36, '2026-05-26 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 1, 1, 2, false, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't1', 'SUBSCRIPTION_ASSIGNED:c1-17:fx:t1', NULL, 'Subscription assigned', 'The subscription starts on 2026-05-24.', '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(37, '2026-05-28 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'OPEN', 'OWNER', '{}', '{owner}', NULL, 'call', 'SUBSCRIPTION_ASSIGNED:c1-17:fx:call', NULL, 'Call', 'המנוי מתחיל בתאריך 2026-05-24.', '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(38, '2026-05-31 09:00:00+00', '2026-05-24 09:00:00+00', NULL, NULL, 2, 1, 2, false, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't2', 'SUBSCRIPTION_ASSIGNED:c1-17:fx:t2', NULL, 'Subscription assigned', 'The subscription starts on 2026-05-24.', '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(39, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't0', 'SUBSCRIPTION_ASSIGNED:c2-3:fx:t0', NULL, 'Subscription assigned', 'The subscription starts on 2026-06-07.', '{"planId": "p1", "subscriptionId": "c2-3"}', '{"startsOn": "2026-06-07"}'),
	(41, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c2', 'FORM_FILLED', 'c2-3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FILLED:c2-3', NULL, 'Form filled in', 'Submitted Check-in.', '{"formName": "Check-in", "formResponseId": "c2-3", "formTemplateId": "f1"}', '{}'),
	(42, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c2', 'FORM_RATING_BELOW', 'c2-3', 'OPEN', 'SPECIFIC', '{other}', '{other}', NULL, NULL, 'FORM_RATING_BELOW:c2-3', NULL, 'Low rating', 'Low rating in Check-in: q: 1', '{"formName": "Check-in", "ratingLabel": "q", "ratingValue": 1, "ratingSummary": "q: 1", "formResponseId": "c2-3", "formTemplateId": "f1", "ratingFieldKey": "q"}', '{"rating": 1, "lowRatings": 1}'),
	(43, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c2', 'FORM_FEEDBACK_SENT', 'c2-3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FEEDBACK_SENT:c2-3', NULL, 'Feedback sent', 'Feedback was sent on Check-in.', '{"formName": "Check-in", "formResponseId": "c2-3", "formTemplateId": "f1"}', '{}'),
	(24, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, '2026-06-07 09:00:00+00', 0, 1, 2, false, false, 's1', 'c1', 'FORM_SENT', 'c1-17', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_SENT:c1-17', 'settings', 'Form sent', 'Check-in was sent to the trainee.', '{"formName": "Check-in", "assignmentId": "c1-17", "formTemplateId": "f1"}', '{}'),
	(40, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, '2026-06-07 09:00:00+00', 0, 1, 2, false, false, 's1', 'c2', 'FORM_SENT', 'c2-3', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_SENT:c2-3', 'settings', 'Form sent', 'Check-in was sent to the trainee.', '{"formName": "Check-in", "assignmentId": "c2-3", "formTemplateId": "f1"}', '{}'),
	(44, '2026-06-07 09:00:00+00', '2026-05-22 09:00:00+00', NULL, NULL, 1, 2, 1, false, false, 's1', 'lapses', 'INACTIVE', 'lapses', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:lapses:e2:t1', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-22.', '{}', '{"days": 16, "since": "2026-05-22"}'),
	(45, '2026-06-07 09:00:00+00', '2026-06-03 08:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's1', 'late', 'INACTIVE', 'late', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:late', NULL, 'Inactive trainee', 'Has not opened the app since 2026-06-03.', '{}', '{"days": 4, "since": "2026-06-03"}'),
	(32, '2026-05-24 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-06-07 09:00:00+00', 0, 1, 1, false, false, 's2', 'returns', 'INACTIVE', 'returns', 'DONE', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'INACTIVE:returns:fx:write', 'auto', 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-05-01.', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(52, '2026-06-09 09:00:00+00', NULL, NULL, NULL, NULL, NULL, 2, true, false, 's1', 'c1', 'MANUAL', NULL, 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, NULL, NULL, 'Ask about the knee', NULL, '{"side": "left"}', '{}'),
	(46, '2026-06-07 09:00:00+00', '2026-06-13 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's1', 'moved', 'PLAN_EXPIRING', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'PLAN_EXPIRING:moved', NULL, 'Plan ending soon', 'The plan ends on 2026-06-13.', '{}', '{"days": 6, "endsOn": "2026-06-13"}'),
	(47, '2026-06-07 09:00:00+00', '2026-06-13 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's2', 'moved', 'PLAN_EXPIRING', 'moved', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'PLAN_EXPIRING:moved', NULL, 'המנוי עומד להסתיים', 'המנוי מסתיים בתאריך 2026-06-13.', '{}', '{"days": 6, "endsOn": "2026-06-13"}'),
	(48, '2026-06-07 09:00:00+00', '2026-05-22 09:00:00+00', NULL, NULL, 0, 2, 1, false, false, 's2', 'lapses', 'INACTIVE', 'lapses', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'INACTIVE:lapses:e2:fx:write', NULL, 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-05-22.', '{}', '{"days": 9, "since": "2026-05-22"}'),
	(49, '2026-06-09 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'c2', 'FORM_FILLED', 'c2-3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'FORM_FILLED:c2-3:fx:write', NULL, 'טופס מולא', 'הטופס Check-in מולא.', '{"formName": "Check-in", "formResponseId": "c2-3", "formTemplateId": "f1"}', '{}'),
	(50, '2026-06-09 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's2', 'c2', 'NEW_CLIENT_IN_PLAN', 'c2:p1', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 'write', 'NEW_CLIENT_IN_PLAN:c2:p1:fx:write', NULL, 'מתאמן חדש במסלול', 'הצטרף למסלול בתאריך 2026-06-07.', '{"planId": "p1", "subscriptionId": "c2-3"}', '{"days": 0, "joinedOn": "2026-06-07"}'),
	(51, '2026-06-09 09:00:00+00', '2026-06-07 09:00:00+00', NULL, NULL, 1, 1, 2, false, false, 's1', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, 't1', 'SUBSCRIPTION_ASSIGNED:c2-3:fx:t1', NULL, 'Subscription assigned', 'The subscription starts on 2026-06-07.', '{"planId": "p1", "subscriptionId": "c2-3"}', '{"startsOn": "2026-06-07"}'),
	(57, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c:3', 'FORM_RATING_BELOW', 'c:3-0', 'OPEN', 'SPECIFIC', '{other}', '{other}', NULL, NULL, 'FORM_RATING_BELOW:c%3A3-0', NULL, 'Low rating', 'Low rating in Check-in: q: 1', '{"formName": "Check-in", "ratingLabel": "q", "ratingValue": 1, "ratingSummary": "q: 1", "formResponseId": "c:3-0", "formTemplateId": "f1", "ratingFieldKey": "q"}', '{"rating": 1, "lowRatings": 1}'),
	(58, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 0, 1, 2, false, false, 's1', 'c:3', 'FORM_FEEDBACK_SENT', 'c:3-0', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'FORM_FEEDBACK_SENT:c%3A3-0', NULL, 'Feedback sent', 'Feedback was sent on Check-in.', '{"formName": "Check-in", "formResponseId": "c:3-0", "formTemplateId": "f1"}', '{}'),
	(59, '2026-06-10 09:00:00+00', '2026-05-31 00:00:00+00', NULL, NULL, 0, 1, 2, false, false, 'demo2', 'c21', 'AEROBIC_MISSED', 'c21', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'AEROBIC_MISSED:c21', NULL, 'יעד האירובי השבועי לא הושג', 'בשבוע שהחל בתאריך 2026-05-31 בוצעו 0 דקות מתוך 40.', '{}', '{"week": "2026-05-31", "percent": 100, "workouts": 0, "goalMinutes": 40, "creditMinutes": 0}'),
	(60, '2026-06-10 09:00:00+00', '2026-06-09 00:00:00+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c20', 'CALORIE_UNDER', 'c20', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'CALORIE_UNDER:c20', NULL, 'Under the calorie target', 'Logged 0 of 1500 kcal on 2026-06-09.', '{}', '{"day": "2026-06-09", "meals": 0, "percent": 100, "eatenKcal": 0, "targetKcal": 1500}'),
	(61, '2026-06-10 09:00:00+00', '2026-06-09 00:00:00+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c24', 'CALORIE_UNDER', 'c24', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'CALORIE_UNDER:c24', NULL, 'Under the calorie target', 'Logged 0 of 2000 kcal on 2026-06-09.', '{}', '{"day": "2026-06-09", "meals": 0, "percent": 100, "eatenKcal": 0, "targetKcal": 2000}'),
	(62, '2026-06-10 09:00:00+00', '2026-06-09 00:00:00+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c4', 'CALORIE_UNDER', 'c4', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'CALORIE_UNDER:c4', NULL, 'Under the calorie target', 'Logged 0 of 2000 kcal on 2026-06-09.', '{}', '{"day": "2026-06-09", "meals": 0, "percent": 100, "eatenKcal": 0, "targetKcal": 2000}'),
	(63, '2026-06-10 09:00:00+00', '2026-05-14 14:57:40.804939+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c10', 'INACTIVE', 'c10', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'INACTIVE:c10', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-14.', '{}', '{"days": 26, "since": "2026-05-14"}'),
	(64, '2026-06-10 09:00:00+00', '2026-05-31 11:13:21.171005+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c24', 'INACTIVE', 'c24', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'INACTIVE:c24', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-31.', '{}', '{"days": 9, "since": "2026-05-31"}'),
	(65, '2026-06-10 09:00:00+00', '2026-05-14 19:59:24.166814+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c30', 'INACTIVE', 'c30', 'OPEN', 'RESPONSIBLE', '{}', '{coach1,coach2}', NULL, NULL, 'INACTIVE:c30', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-14.', '{}', '{"days": 26, "since": "2026-05-14"}'),
	(66, '2026-06-10 09:00:00+00', '2026-05-10 14:39:40.206978+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c8', 'INACTIVE', 'c8', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'INACTIVE:c8', NULL, 'Inactive trainee', 'Has not opened the app since 2026-05-10.', '{}', '{"days": 30, "since": "2026-05-10"}'),
	(67, '2026-06-10 09:00:00+00', '2026-05-16 16:56:45.513883+00', NULL, NULL, 0, 1, 1, false, false, 'demo2', 'c21', 'INACTIVE', 'c21', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'INACTIVE:c21', NULL, 'מתאמן לא פעיל', 'לא נכנס לאפליקציה מאז 2026-05-16.', '{}', '{"days": 24, "since": "2026-05-16"}'),
	(68, '2026-06-10 09:00:00+00', '2026-06-05 09:00:00+00', NULL, NULL, 0, 1, 1, false, false, 's1', 'night', 'INACTIVE', 'night', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'INACTIVE:night', NULL, 'Inactive trainee', 'Has not opened the app since 2026-06-04.', '{}', '{"days": 5, "since": "2026-06-04"}'),
	(69, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's1', 'c:3', 'MILESTONE', 'c:3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c%3A3', NULL, 'Birthday', 'Has a birthday on 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(70, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's1', 'c1', 'MILESTONE', 'c1', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c1', NULL, 'Birthday', 'Has a birthday on 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(71, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's1', 'c2', 'MILESTONE', 'c2', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c2', NULL, 'Birthday', 'Has a birthday on 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(72, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's2', 'c:3', 'MILESTONE', 'c:3', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c%3A3', NULL, 'יום הולדת', 'חוגג יום הולדת בתאריך 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(73, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's2', 'c1', 'MILESTONE', 'c1', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c1', NULL, 'יום הולדת', 'חוגג יום הולדת בתאריך 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(74, '2026-06-10 09:00:00+00', '2026-06-10 00:00:00+00', NULL, NULL, 0, 1, 3, false, false, 's2', 'c2', 'MILESTONE', 'c2', 'OPEN', 'RESPONSIBLE', '{}', '{coach}', NULL, NULL, 'MILESTONE:c2', NULL, 'יום הולדת', 'חוגג יום הולדת בתאריך 2026-06-10.', '{}', '{"day": "2026-06-10"}'),
	(75, '2026-06-10 09:00:00+00', '2024-12-28 22:45:54.03707+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c10', 'NO_WORKOUT', 'c10', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'NO_WORKOUT:c10', NULL, 'No workout', 'No completed workout since 2024-12-28.', '{}', '{"days": 528, "since": "2024-12-28", "allowedDays": 7}'),
	(76, '2026-06-10 09:00:00+00', '2025-12-23 04:38:40.479012+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c20', 'NO_WORKOUT', 'c20', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'NO_WORKOUT:c20', NULL, 'No workout', 'No completed workout since 2025-12-23.', '{}', '{"days": 169, "since": "2025-12-23", "allowedDays": 7}'),
	(77, '2026-06-10 09:00:00+00', '2026-03-20 14:07:53.052728+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c24', 'NO_WORKOUT', 'c24', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'NO_WORKOUT:c24', NULL, 'No workout', 'No completed workout since 2026-03-20.', '{}', '{"days": 81, "since": "2026-03-20", "allowedDays": 7}'),
	(78, '2026-06-10 09:00:00+00', '2024-09-23 06:28:14.641221+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c30', 'NO_WORKOUT', 'c30', 'OPEN', 'RESPONSIBLE', '{}', '{coach1,coach2}', NULL, NULL, 'NO_WORKOUT:c30', NULL, 'No workout', 'No completed workout since 2024-09-23.', '{}', '{"days": 625, "since": "2024-09-23", "allowedDays": 7}'),
	(79, '2026-06-10 09:00:00+00', '2024-11-01 21:13:12.471421+00', NULL, NULL, 0, 1, 2, false, false, 'demo1', 'c8', 'NO_WORKOUT', 'c8', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'NO_WORKOUT:c8', NULL, 'No workout', 'No completed workout since 2024-11-01.', '{}', '{"days": 585, "since": "2024-11-01", "allowedDays": 7}'),
	(80, '2026-06-10 09:00:00+00', '2024-08-04 03:31:29.315522+00', NULL, NULL, 0, 1, 2, false, false, 'demo2', 'c21', 'NO_WORKOUT', 'c21', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'NO_WORKOUT:c21', NULL, 'לא בוצע אימון', 'לא הושלם אימון מאז 2024-08-04.', '{}', '{"days": 675, "since": "2024-08-04", "allowedDays": 7}'),
	(81, '2026-06-10 09:00:00+00', '2026-05-10 11:51:45.052519+00', NULL, NULL, 0, 1, 3, false, false, 'demo1', 'c20', 'NUTRITION_PLAN_STALE', 'c20', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'NUTRITION_PLAN_STALE:c20', NULL, 'Nutrition program needs an update', 'Last updated on 2026-05-10.', '{"programId": "diet20"}', '{"days": 30, "updatedOn": "2026-05-10"}'),
	(83, '2026-06-10 09:00:00+00', '2026-06-17 04:17:03.727727+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c4', 'PLAN_EXPIRING', 'c4', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'PLAN_EXPIRING:c4', NULL, 'Plan ending soon', 'The plan ends on 2026-06-17.', '{}', '{"days": 6, "endsOn": "2026-06-17"}'),
	(84, '2026-06-10 09:00:00+00', '2026-06-17 08:56:12.37798+00', NULL, NULL, 0, 1, 1, false, false, 'demo1', 'c5', 'PLAN_EXPIRING', 'c5', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'PLAN_EXPIRING:c5', NULL, 'Plan ending soon', 'The plan ends on 2026-06-17.', '{}', '{"days": 6, "endsOn": "2026-06-17"}'),
	(85, '2026-06-10 09:00:00+00', '2026-06-24 04:36:13.51284+00', NULL, NULL, 0, 1, 1, false, false, 'demo2', 'c22', 'PLAN_EXPIRING', 'c22', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'PLAN_EXPIRING:c22', NULL, 'המנוי עומד להסתיים', 'המנוי מסתיים בתאריך 2026-06-24.', '{}', '{"days": 13, "endsOn": "2026-06-24"}'),
	(86, '2026-06-10 09:00:00+00', '2026-05-13 02:17:19.837101+00', NULL, NULL, 0, 1, 3, false, false, 'demo1', 'c26', 'TRAINING_PLAN_STALE', 'c26', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'TRAINING_PLAN_STALE:c26', NULL, 'Training program needs an update', 'Last updated on 2026-05-13.', '{"programId": "train26-0"}', '{"days": 28, "updatedOn": "2026-05-13"}'),
	(87, '2026-06-10 09:00:00+00', '2026-05-11 09:36:16.680771+00', NULL, NULL, 0, 1, 3, false, false, 'demo1', 'c28', 'TRAINING_PLAN_STALE', 'c28', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'TRAINING_PLAN_STALE:c28', NULL, 'Training program needs an update', 'Last updated on 2026-05-11.', '{"programId": "train28-0"}', '{"days": 29, "updatedOn": "2026-05-11"}'),
	(88, '2026-06-10 09:00:00+00', '2026-05-12 15:55:59.20608+00', NULL, NULL, 0, 1, 3, false, false, 'demo1', 'c7', 'TRAINING_PLAN_STALE', 'c7', 'OPEN', 'RESPONSIBLE', '{}', '{coach2}', NULL, NULL, 'TRAINING_PLAN_STALE:c7', NULL, 'Training program needs an update', 'Last updated on 2026-05-12.', '{"programId": "train7-0"}', '{"days": 28, "updatedOn": "2026-05-12"}'),
	(89, '2026-06-10 09:00:00+00', '2026-05-11 06:12:46.563535+00', NULL, NULL, 0, 1, 3, false, false, 'demo2', 'c29', 'TRAINING_PLAN_STALE', 'c29', 'OPEN', 'RESPONSIBLE', '{}', '{coach1}', NULL, NULL, 'TRAINING_PLAN_STALE:c29', NULL, 'יש לעדכן את תוכנית האימונים', 'עודכנה לאחרונה בתאריך 2026-05-11.', '{"programId": "train29-0"}', '{"days": 30, "updatedOn": "2026-05-11"}');

INSERT INTO spotter_private.leases VALUES
	(25, '2026-06-10 09:00:00+00', 'vm:16560:a5a61a3e', 4, '{30}');

INSERT INTO spotter_private.notification_scopes VALUES
	('core', 'object_added', 'FOLDER'),
	('core', 'object_updated', 'FOLDER'),
	('core', 'object_removed', 'FOLDER'),
	('core', 'folder_scanned', 'FOLDER'),
	('checkins', 'report_built', 'SERVER');

INSERT INTO spotter_private.notifications OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-06-09 10:00:00+00', '2026-06-09 09:00:00+00', 'checkins', 'SERVER', NULL, NULL, '{}', '[{"event": "report_built", "total": 1, "folder": null}]'),
	(2, '2026-06-09 10:00:00+00', '2026-06-09 09:00:00+00', 'core', 'FOLDER', 'uploads', NULL, '{broken.jpg,front.png,squat.mp4}', '[{"event": "folder_scanned", "total": 1, "folder": "uploads"}, {"event": "object_added", "total": 3, "folder": "uploads"}]');

INSERT INTO spotter_private.objects VALUES
	('uploads', 'front.png', 75, '1798892783752640596', 'image/png', '2026-06-09 09:00:00+00'),
	('uploads', 'broken.jpg', 13, '1798892783752715518', 'image/jpeg', '2026-06-09 09:00:00+00'),
	('uploads', 'squat.mp4', 19, '1798892783752745022', 'video/mp4', '2026-06-09 09:00:00+00');

INSERT INTO spotter_private.outbox OVERRIDING SYSTEM VALUE VALUES
	(1, '6c7e473e-d813-419e-a9b1-93de779674e1', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'deleted', 'INACTIVE', 'deleted', 'sent', 'Hello Trainee', NULL),
	(2, 'b41e30b9-2273-402d-a448-05ce19ce3c8f', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'frozen', 'INACTIVE', 'frozen', 'sent', 'Hello Trainee', NULL),
	(3, 'e5a3f6a8-8a52-45c1-8c88-1ef814454d2b', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'lapses', 'INACTIVE', 'lapses', 'sent', 'Hello Trainee', NULL),
	(4, 'fee7ded3-31f9-4a45-88bc-413fad9c7f7d', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'moved', 'INACTIVE', 'moved', 'sent', 'Hello Trainee', NULL),
	(5, 'ba44411c-79e1-43f8-ba44-c842eaad09cf', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'old3', 'INACTIVE', 'old3', 'sent', 'Hello Trainee', NULL),
	(6, 'e9296829-e7a2-4fd9-a932-3c85458b2867', '2026-05-21 09:00:00+00', '2026-05-21 09:00:00+00', '2026-05-23 09:00:00+00', NULL, '2026-05-21 09:00:00+00', 1, 0, 1, true, 's1', 'returns', 'INACTIVE', 'returns', 'sent', 'Hello Trainee', NULL),
	(7, '131302c0-e437-4d36-b872-6c5a4b363d1c', '2026-05-21 09:00:00+00', '2026-05-21 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 0, 1, true, 's2', 'deleted', 'INACTIVE', 'deleted', 'dropped', 'שלום Trainee', 'the trainee or studio was deleted'),
	(8, 'f7cd88fa-35bd-4b44-88d8-a3cdae99930f', '2026-05-21 09:00:00+00', '2026-05-21 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 0, 1, true, 's2', 'frozen', 'INACTIVE', 'frozen', 'dropped', 'שלום Trainee', 'the rule no longer matches'),
	(9, '40f3e0b2-09c9-4a88-9cd0-e813e4989027', '2026-05-21 09:00:00+00', '2026-05-21 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-22 09:00:00+00', 0, 0, 1, true, 's2', 'lapses', 'INACTIVE', 'lapses', 'dropped', 'שלום Trainee', 'the rule no longer matches'),
	(10, 'ac69f6df-25a6-4e1b-a733-7397d86b3102', '2026-05-21 09:00:00+00', '2026-05-22 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-24 09:00:00+00', 0, 0, 1, true, 's2', 'moved', 'INACTIVE', 'moved', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(11, 'b127f039-818c-47d1-bef7-d9eb29032f5f', '2026-05-21 09:00:00+00', '2026-05-22 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-24 09:00:00+00', 0, 0, 1, true, 's2', 'old2', 'INACTIVE', 'old2', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(12, '3bd76a3f-0b78-41c7-9296-2629f699e883', '2026-05-21 09:00:00+00', '2026-05-22 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-24 09:00:00+00', 0, 0, 1, true, 's2', 'old3', 'INACTIVE', 'old3', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(13, 'de105a17-41ea-4489-b616-3dd081cc3620', '2026-05-21 09:00:00+00', '2026-05-22 12:00:00+00', '2026-05-23 12:00:00+00', NULL, '2026-05-24 09:00:00+00', 0, 0, 1, true, 's2', 'returns', 'INACTIVE', 'returns', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(14, '897fbc56-87fc-4632-90de-93803e45f52b', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', '2026-05-26 09:00:00+00', '2026-05-24 09:05:00+00', '2026-05-24 09:00:00+00', 1, 0, 1, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'sent', 'Hello Trainee', NULL),
	(15, 'f647a6aa-46c9-4299-b242-659d9abea72c', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', '2026-05-26 09:00:00+00', '2026-05-24 09:05:00+00', '2026-05-24 09:00:00+00', 1, 0, 1, false, 's1', 'c1', 'FORM_FILLED', 'c1-17', 'sent', 'Hello Trainee', NULL),
	(17, '1743c306-51a2-4163-86db-1f22311d32ca', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', '2026-05-26 09:00:00+00', '2026-05-24 09:05:00+00', '2026-05-24 09:00:00+00', 1, 0, 1, false, 's2', 'c1', 'FORM_FILLED', 'c1-17', 'sent', 'שלום Trainee', NULL),
	(22, '0d2f7fb5-ccfa-4174-9660-1d510735ade1', '2026-05-26 09:00:00+00', '2026-05-26 09:00:00+00', '2026-05-28 09:00:00+00', NULL, '2026-05-26 09:00:00+00', 1, 0, 2, true, 's1', 'lapses', 'INACTIVE', 'lapses', 'sent', 'Hello Trainee', NULL),
	(25, '7deb0e49-91db-418a-8d15-5d18dab29b99', '2026-05-26 09:00:00+00', '2026-05-26 09:00:00+00', '2026-05-28 09:00:00+00', '2026-05-24 09:05:00+00', '2026-05-26 09:00:00+00', 1, 1, 1, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'sent', 'Hello Trainee', NULL),
	(18, 'ad7dde3d-52fd-459d-b232-4e24b5db1c88', '2026-05-24 09:00:00+00', '2026-05-26 12:00:00+00', '2026-05-26 12:00:00+00', NULL, '2026-05-28 09:00:00+00', 0, 0, 1, true, 's2', 'moved', 'INACTIVE', 'moved', 'dropped', 'Goodbye', '48 hours overdue'),
	(19, '10cb5cbe-2a4f-4928-b7a8-5b939093d7c7', '2026-05-24 09:00:00+00', '2026-05-26 12:00:00+00', '2026-05-26 12:00:00+00', NULL, '2026-05-28 09:00:00+00', 0, 0, 1, true, 's2', 'old2', 'INACTIVE', 'old2', 'dropped', 'Goodbye', '48 hours overdue'),
	(20, 'f48f2778-a45d-45c7-a82f-247a775c2ea1', '2026-05-24 09:00:00+00', '2026-05-26 12:00:00+00', '2026-05-26 12:00:00+00', NULL, '2026-05-28 09:00:00+00', 0, 0, 1, true, 's2', 'old3', 'INACTIVE', 'old3', 'dropped', 'Goodbye', '48 hours overdue'),
	(21, 'b55418f7-e0ed-4a2b-b7d9-4781b21ca2e0', '2026-05-24 09:00:00+00', '2026-05-26 12:00:00+00', '2026-05-26 12:00:00+00', NULL, '2026-05-28 09:00:00+00', 0, 0, 1, true, 's2', 'returns', 'INACTIVE', 'returns', 'dropped', 'Goodbye', '48 hours overdue'),
	(16, '67230709-6747-4e18-8757-e5af8f4d3783', '2026-05-24 09:00:00+00', '2026-05-26 12:00:00+00', '2026-05-26 12:00:00+00', NULL, '2026-05-28 09:00:00+00', 0, 0, 1, true, 's2', 'c1', 'NEW_CLIENT_IN_PLAN', 'c1:p1', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(23, '107d9735-9cf8-433e-b738-6113dfa946d2', '2026-05-26 09:00:00+00', '2026-05-28 12:00:00+00', '2026-05-28 12:00:00+00', '2026-05-24 09:05:00+00', '2026-05-31 09:00:00+00', 0, 0, 1, false, 's2', 'c1', 'FORM_FILLED', 'c1-17', 'dropped', 'Goodbye', '48 hours overdue'),
	(24, '1db53360-87e7-4e40-9bac-d7b7f6ca7825', '2026-05-26 09:00:00+00', '2026-05-28 12:00:00+00', '2026-05-28 12:00:00+00', NULL, '2026-05-31 09:00:00+00', 0, 0, 1, false, 's2', 'c1', 'NEW_CLIENT_IN_PLAN', 'c1:p1', 'dropped', 'Goodbye', '48 hours overdue'),
	(26, 'f0de269d-fe30-4313-a6c3-0707ee033e4a', '2026-05-26 09:00:00+00', '2026-05-28 12:00:00+00', '2026-05-28 12:00:00+00', '2026-05-24 09:05:00+00', '2026-05-31 09:00:00+00', 0, 0, 1, false, 's2', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(27, '9ec21626-b46b-4101-bf46-0f61cc6282bf', '2026-05-28 09:00:00+00', '2026-05-28 12:00:00+00', '2026-05-30 12:00:00+00', '2026-05-24 09:05:00+00', '2026-05-31 09:00:00+00', 0, 0, 1, false, 's2', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'dropped', 'Goodbye', '48 hours overdue'),
	(29, '3c4a09b2-a5ad-485b-ade4-489fdea30e62', '2026-05-31 09:00:00+00', '2026-05-31 09:00:00+00', '2026-06-02 09:00:00+00', '2026-05-24 09:05:00+00', '2026-05-31 09:00:00+00', 1, 2, 1, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'sent', 'Hello Trainee', NULL),
	(28, 'f74acaf1-df1a-47fc-8f5d-b9b433567138', '2026-05-31 09:00:00+00', '2026-05-31 12:00:00+00', '2026-06-02 12:00:00+00', NULL, '2026-06-07 09:00:00+00', 0, 0, 2, true, 's2', 'lapses', 'INACTIVE', 'lapses', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(30, '9c4ebdcd-af6b-47b3-bed4-9b47e792532f', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-07 09:05:00+00', '2026-06-07 09:00:00+00', 1, 0, 1, false, 's1', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'sent', 'Hello Trainee', NULL),
	(31, 'b19bbc09-a3f7-484b-afb4-88a07b3a07e7', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-07 09:05:00+00', '2026-06-07 09:00:00+00', 1, 0, 1, false, 's1', 'c2', 'FORM_FILLED', 'c2-3', 'sent', 'Hello Trainee', NULL),
	(33, 'dd957c15-2a17-46ed-b9cc-dbc3dee7db8d', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-07 09:05:00+00', '2026-06-07 09:00:00+00', 1, 0, 1, false, 's2', 'c2', 'FORM_FILLED', 'c2-3', 'sent', 'שלום Trainee', NULL),
	(34, '13413929-1951-4965-ae3e-ba493c034034', '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-09 09:00:00+00', NULL, '2026-06-07 09:00:00+00', 1, 0, 1, true, 's1', 'late', 'INACTIVE', 'late', 'sent', 'Hello Trainee', NULL),
	(38, 'c978e4e0-58f6-43ec-aa9e-f7f94175eaed', '2026-06-09 09:00:00+00', '2026-06-09 09:00:00+00', '2026-06-11 09:00:00+00', '2026-06-07 09:05:00+00', '2026-06-09 09:00:00+00', 1, 1, 1, false, 's1', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'sent', 'Hello Trainee', NULL),
	(40, '1b8280ac-ff0d-4e41-886a-c08944ee946c', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', '2026-06-10 09:05:00+00', NULL, 0, 0, 1, false, 's1', 'c:3', 'SUBSCRIPTION_ASSIGNED', 'c:3-0', 'pending', 'Hello Trainee', NULL),
	(41, 'c467a25b-49f0-4d6a-b847-835064d616a7', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', '2026-06-10 09:05:00+00', NULL, 0, 0, 1, false, 's1', 'c:3', 'FORM_FILLED', 'c:3-0', 'pending', 'Hello Trainee', NULL),
	(42, 'a8152aa2-7609-43a0-9b0e-a04b93330d07', '2026-06-10 09:00:00+00', '2026-06-10 12:00:00+00', '2026-06-12 12:00:00+00', NULL, NULL, 0, 0, 1, true, 's2', 'c:3', 'NEW_CLIENT_IN_PLAN', 'c%3A3:p1', 'pending', 'שלום Trainee', NULL),
	(43, 'c3e2ee20-d0f5-4b19-88fa-568806770362', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', '2026-06-10 09:05:00+00', NULL, 0, 0, 1, false, 's2', 'c:3', 'FORM_FILLED', 'c:3-0', 'pending', 'שלום Trainee', NULL),
	(44, '974edbfa-8bfc-400e-bedb-ccead366aea1', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 0, 0, 1, true, 'demo1', 'c20', 'CALORIE_UNDER', 'c20', 'pending', 'Hello Trainee 20', NULL),
	(45, 'b77e0450-9f64-4d9d-9171-f73d8a4d57c5', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 0, 0, 1, true, 'demo1', 'c24', 'CALORIE_UNDER', 'c24', 'pending', 'Hello Trainee 24', NULL),
	(46, 'dfcd312c-7932-4052-902b-9f673543e318', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 0, 0, 1, true, 'demo1', 'c4', 'CALORIE_UNDER', 'c4', 'pending', 'Hello Trainee 4', NULL),
	(47, 'a1b0c479-6b6d-4468-8512-5abbb4003059', '2026-06-10 09:00:00+00', '2026-06-10 18:00:00+00', '2026-06-12 18:00:00+00', NULL, NULL, 0, 0, 1, true, 's1', 'night', 'INACTIVE', 'night', 'pending', 'Hello Trainee', NULL),
	(36, '97491b7e-968f-4cef-9751-4873235cd4a3', '2026-06-09 09:00:00+00', '2026-06-10 12:00:00+00', '2026-06-11 12:00:00+00', '2026-06-07 09:05:00+00', NULL, 0, 0, 1, false, 's2', 'c2', 'FORM_FILLED', 'c2-3', 'pending', 'Goodbye', NULL),
	(48, '0d5aec93-35dd-4ff7-9855-546f3b244b3d', '2026-06-10 09:00:00+00', '2026-06-10 12:00:00+00', '2026-06-12 12:00:00+00', NULL, NULL, 0, 0, 1, true, 's2', 'late', 'INACTIVE', 'late', 'pending', 'שלום Trainee', NULL),
	(49, '74b4546d-528d-4e4d-b42b-484d813705e8', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 0, 0, 1, true, 'demo2', 'c22', 'PLAN_EXPIRING', 'c22', 'pending', 'Hello מתאמן 22', NULL),
	(35, '421ad3de-4de6-4828-ad8f-0ffbc39b57a3', '2026-06-07 09:00:00+00', '2026-06-09 12:00:00+00', '2026-06-09 12:00:00+00', NULL, '2026-06-10 09:00:00+00', 0, 0, 2, true, 's2', 'lapses', 'INACTIVE', 'lapses', 'dropped', 'Goodbye', '48 hours overdue'),
	(32, '39feaba1-22c6-40fc-9166-ac275625088c', '2026-06-07 09:00:00+00', '2026-06-09 12:00:00+00', '2026-06-09 12:00:00+00', NULL, '2026-06-10 09:00:00+00', 0, 0, 1, true, 's2', 'c2', 'NEW_CLIENT_IN_PLAN', 'c2:p1', 'dropped', 'שלום Trainee', '48 hours overdue'),
	(37, '7fadfa95-009e-4e61-89ef-a598f50126d7', '2026-06-09 09:00:00+00', '2026-06-10 12:00:00+00', '2026-06-11 12:00:00+00', NULL, NULL, 0, 0, 1, false, 's2', 'c2', 'NEW_CLIENT_IN_PLAN', 'c2:p1', 'pending', 'Goodbye', NULL),
	(39, 'a89e418f-9db1-4af2-a227-bc0be39c863e', '2026-06-09 09:00:00+00', '2026-06-10 12:00:00+00', '2026-06-11 12:00:00+00', '2026-06-07 09:05:00+00', NULL, 0, 0, 1, false, 's2', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'pending', 'שלום Trainee', NULL);

INSERT INTO spotter_private.pending_events OVERRIDING SYSTEM VALUE VALUES
	(9, '2026-06-10 09:00:00+00', 0, 'core', 'form_filled', '{"id": "queued", "studioId": "s1"}', NULL, NULL, NULL),
	(10, '2026-06-10 09:00:00+00', 0, 'core', 'form_filled', '{"id": "queued", "studioId": "s2"}', NULL, NULL, NULL),
	(11, '2026-06-10 09:00:00+00', 0, 'checkins', 'weighed_in', '{"kg": 60, "name": "c2", "previousKg": 70}', NULL, NULL, NULL);

INSERT INTO spotter_private.queue VALUES
	(33, '2026-06-10 09:00:00+00', '2026-06-11 09:00:00+00', NULL, NULL, 19, 1, 0, true, false, '{"text": "later"}', '{"kind": "app_action", "invokeContext": {"requestId": "0b19d7b1-ecba-4f2a-b02d-1dd2c0f0828e"}}', NULL, NULL, NULL, NULL, NULL),
	(32, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 18, 1, 0, false, false, '{}', '{"kind": "app_action", "invokeContext": {"requestId": "9bb2c6ee-f129-4610-a4e7-80a53762186c"}}', '{"onComplete": [{"dataTemplate": {"text": "ready"}, "taskIdentifier": "notify_coach"}], "onProgress": []}', NULL, NULL, NULL, NULL),
	(24, '2026-06-09 09:00:00+00', '2026-06-10 09:00:00+00', NULL, NULL, 20, 1, 0, false, false, '{"folderId": "uploads", "objectKey": "squat.mp4"}', '{"kind": "event", "invokeContext": {"eventId": 5, "emitterId": "core", "eventData": {"filename": "squat.mp4", "folderId": "uploads", "mimeType": "video/mp4", "mediaType": "VIDEO", "objectKey": "squat.mp4", "sizeBytes": 19}, "targetLocation": {"folderId": "uploads", "objectKey": "squat.mp4"}, "eventIdentifier": "object_added"}}', NULL, '{"userId": null, "folderId": "uploads", "objectKey": "squat.mp4"}', NULL, NULL, NULL),
	(30, '2027-01-02 12:26:24.308297+00', '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', 25, 4, 1, 1, false, false, '{}', '{"kind": "system_action", "invokeContext": {}}', NULL, NULL, NULL, NULL, NULL);

INSERT INTO spotter_private.quiet_hours VALUES
	(true, '21:00:00', '08:00:00');

INSERT INTO spotter_private.runs OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-05-19 09:00:00+00', '2026-05-19 09:00:00+00', NULL, '2026-05-19 09:00:00+00', NULL, 1, false, false, 's2', 'old1', 'INACTIVE', 'old1', 'INACTIVE:old1', 'completed', NULL, NULL, NULL, 'imported', '{}', '{}'),
	(2, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'deleted', 'INACTIVE', 'deleted', 'INACTIVE:deleted', 'cancelled', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', 'the trainee or studio was deleted', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(3, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'frozen', 'INACTIVE', 'frozen', 'INACTIVE:frozen', 'cancelled', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', 'the rule no longer matches', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(4, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'lapses', 'INACTIVE', 'lapses', 'INACTIVE:lapses', 'cancelled', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', 'the rule no longer matches', '{}', '{"days": 20, "since": "2026-05-01"}'),
	(5, '2026-05-21 09:00:00+00', '2026-03-12 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'moved', 'INACTIVE', 'moved', 'INACTIVE:moved', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{}', '{"days": 70, "since": "2026-03-12"}'),
	(6, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'old2', 'INACTIVE', 'old2', 'INACTIVE:old2', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{}', '{"days": 20, "since": "2026-05-01"}'),
	(7, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'old3', 'INACTIVE', 'old3', 'INACTIVE:old3', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{}', '{"days": 20, "since": "2026-05-01"}'),
	(8, '2026-05-21 09:00:00+00', '2026-05-01 09:00:00+00', NULL, '2026-05-24 09:00:00+00', NULL, 1, true, false, 's2', 'returns', 'INACTIVE', 'returns', 'INACTIVE:returns', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{}', '{"days": 20, "since": "2026-05-01"}'),
	(12, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, '2026-05-26 09:00:00+00', '2026-05-24 09:05:00+00', 1, true, false, 's2', 'c1', 'FORM_FILLED', 'c1-17', 'FORM_FILLED:c1-17', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{"formName": "Check-in", "formResponseId": "c1-17", "formTemplateId": "f1"}', '{}'),
	(11, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, '2026-05-26 09:00:00+00', NULL, 1, true, false, 's2', 'c1', 'NEW_CLIENT_IN_PLAN', 'c1:p1', 'NEW_CLIENT_IN_PLAN:c1:p1', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{"planId": "p1", "subscriptionId": "c1-17"}', '{"days": 0, "joinedOn": "2026-05-24"}'),
	(13, '2026-05-31 09:00:00+00', '2026-05-22 09:00:00+00', NULL, '2026-06-07 09:00:00+00', NULL, 2, true, false, 's2', 'lapses', 'INACTIVE', 'lapses', 'INACTIVE:lapses:e2', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{}', '{"days": 9, "since": "2026-05-22"}'),
	(10, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, '2026-05-28 09:00:00+00', '2026-05-24 09:05:00+00', 1, true, false, 's2', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'SUBSCRIPTION_ASSIGNED:c1-17', 'completed', '544714f30d51a91babe2992d', NULL, NULL, NULL, '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(9, '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00', NULL, '2026-05-31 09:00:00+00', '2026-05-24 09:05:00+00', 1, true, false, 's1', 'c1', 'SUBSCRIPTION_ASSIGNED', 'c1-17', 'SUBSCRIPTION_ASSIGNED:c1-17', 'completed', '8b2ab8ea6dea30ebe9cb6196', NULL, NULL, NULL, '{"planId": "p1", "subscriptionId": "c1-17"}', '{"startsOn": "2026-05-24"}'),
	(20, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 1, true, false, 's2', 'c:3', 'NEW_CLIENT_IN_PLAN', 'c%3A3:p1', 'NEW_CLIENT_IN_PLAN:c%3A3:p1', 'running', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', NULL, '{"planId": "p1", "subscriptionId": "c:3-0"}', '{"days": 0, "joinedOn": "2026-06-10"}'),
	(17, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, '2026-06-09 09:00:00+00', '2026-06-07 09:05:00+00', 1, true, false, 's2', 'c2', 'FORM_FILLED', 'c2-3', 'FORM_FILLED:c2-3', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{"formName": "Check-in", "formResponseId": "c2-3", "formTemplateId": "f1"}', '{}'),
	(16, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', NULL, '2026-06-09 09:00:00+00', NULL, 1, true, false, 's2', 'c2', 'NEW_CLIENT_IN_PLAN', 'c2:p1', 'NEW_CLIENT_IN_PLAN:c2:p1', 'completed', 'e2dd35bf4974d4529a46ff21', NULL, NULL, NULL, '{"planId": "p1", "subscriptionId": "c2-3"}', '{"days": 0, "joinedOn": "2026-06-07"}'),
	(14, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-12 09:00:00+00', NULL, '2026-06-07 09:05:00+00', 1, true, false, 's1', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'SUBSCRIPTION_ASSIGNED:c2-3', 'running', '8b2ab8ea6dea30ebe9cb6196', 'delay2', 't2', NULL, '{"planId": "p1", "subscriptionId": "c2-3"}', '{"startsOn": "2026-06-07"}'),
	(15, '2026-06-07 09:00:00+00', '2026-06-07 09:00:00+00', '2026-06-11 09:00:00+00', NULL, '2026-06-07 09:05:00+00', 1, true, false, 's2', 'c2', 'SUBSCRIPTION_ASSIGNED', 'c2-3', 'SUBSCRIPTION_ASSIGNED:c2-3', 'running', '544714f30d51a91babe2992d', 'rest', 'fork', NULL, '{"planId": "p1", "subscriptionId": "c2-3"}', '{"startsOn": "2026-06-07"}'),
	(18, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, '2026-06-10 09:05:00+00', 1, true, false, 's1', 'c:3', 'SUBSCRIPTION_ASSIGNED', 'c:3-0', 'SUBSCRIPTION_ASSIGNED:c%3A3-0', 'running', '8b2ab8ea6dea30ebe9cb6196', 'delay1', 't1', NULL, '{"planId": "p1", "subscriptionId": "c:3-0"}', '{"startsOn": "2026-06-10"}'),
	(19, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-11 21:00:00+00', NULL, '2026-06-10 09:05:00+00', 1, true, false, 's2', 'c:3', 'SUBSCRIPTION_ASSIGNED', 'c:3-0', 'SUBSCRIPTION_ASSIGNED:c%3A3-0', 'running', '544714f30d51a91babe2992d', 'delay', 'hello', NULL, '{"planId": "p1", "subscriptionId": "c:3-0"}', '{"startsOn": "2026-06-10"}'),
	(21, '2026-06-10 09:00:00+00', '2026-06-10 09:00:00+00', '2026-06-12 09:00:00+00', NULL, '2026-06-10 09:05:00+00', 1, true, false, 's2', 'c:3', 'FORM_FILLED', 'c:3-0', 'FORM_FILLED:c%3A3-0', 'running', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', NULL, '{"formName": "Check-in", "formResponseId": "c:3-0", "formTemplateId": "f1"}', '{}'),
	(22, '2026-06-10 09:00:00+00', '2026-06-03 08:00:00+00', '2026-06-12 09:00:00+00', NULL, NULL, 1, true, false, 's2', 'late', 'INACTIVE', 'late', 'INACTIVE:late', 'running', 'e2dd35bf4974d4529a46ff21', 'rest', 'fork', NULL, '{}', '{"days": 7, "since": "2026-06-03"}');

INSERT INTO spotter_private.sweeps OVERRIDING SYSTEM VALUE VALUES
	(1, '2027-01-02 12:26:22.676315+00', '2027-01-02 12:26:22.789453+00', '2026-05-21 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.028, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 7, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 13, "seconds": 0.04, "messages": 13, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.005, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.005, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 2, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 2, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 2, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(2, '2027-01-02 12:26:22.859276+00', '2027-01-02 12:26:22.906356+00', '2026-05-22 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 6, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(3, '2027-01-02 12:26:23.007628+00', '2027-01-02 12:26:23.058975+00', '2026-05-24 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.009, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.007, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(4, '2027-01-02 12:26:23.114731+00', '2027-01-02 12:26:23.163242+00', '2026-05-26 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0.008, "messages": 1, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(5, '2027-01-02 12:26:23.240095+00', '2027-01-02 12:26:23.288486+00', '2026-05-28 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.007, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(6, '2027-01-02 12:26:23.33501+00', '2027-01-02 12:26:23.386269+00', '2026-05-31 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 1, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.011, "messages": 1, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(7, '2027-01-02 12:26:23.48769+00', '2027-01-02 12:26:23.537747+00', '2026-06-07 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 3, "failed": 0, "raised": 2, "seconds": 0.008, "messages": 1, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.005, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 2, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(8, '2027-01-02 12:26:23.586904+00', '2027-01-02 12:26:23.634169+00', '2026-06-09 09:00:00+00', false, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.008, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.007, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(9, '2027-01-02 12:26:23.959483+00', '2027-01-02 12:26:24.033539+00', '2026-06-10 09:00:00+00', true, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.013, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "AEROBIC_MISSED", "woken": 0, "closed": 0, "failed": 0, "raised": 1, "seconds": 0.007, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "CALORIE_OVER", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.005, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "CALORIE_UNDER", "woken": 0, "closed": 0, "failed": 0, "raised": 3, "seconds": 0.006, "messages": 3, "reopened": 0, "reassigned": 0}, {"runs": 1, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 6, "seconds": 0.008, "messages": 2, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 6, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 6, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 2, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 3, "seconds": 0.005, "messages": 1, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 4, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]'),
	(10, '2027-01-02 12:26:24.412197+00', '2027-01-02 12:26:24.475211+00', '2026-06-10 09:00:00+00', true, '[{"runs": 0, "type": null, "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.011, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "AEROBIC_MISSED", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.006, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "CALORIE_OVER", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "CALORIE_UNDER", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.005, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "INACTIVE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "MILESTONE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NEW_CLIENT_IN_PLAN", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NO_WORKOUT", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "NUTRITION_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "PLAN_EXPIRING", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.004, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TECHNIQUE_VIDEO", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}, {"runs": 0, "type": "TRAINING_PLAN_STALE", "woken": 0, "closed": 0, "failed": 0, "raised": 0, "seconds": 0.003, "messages": 0, "reopened": 0, "reassigned": 0}]', '[]');

INSERT INTO spotter_private.task_kinds OVERRIDING SYSTEM VALUE VALUES
	(1, 'core', 'sweep', 'system', 'sweep', true, false, true),
	(2, 'core', 'check_scheduled_forms', 'system', 'check_scheduled_forms', true, false, true),
	(3, 'core', 'advance_flows', 'system', 'advance_flows', true, false, true),
	(4, 'core', 'deliver_messages', 'system', 'deliver_messages', true, false, true),
	(5, 'core', 'form_filled', 'system', 'form_filled', false, true, true),
	(6, 'core', 'form_feedback_sent', 'system', 'form_feedback_sent', false, true, true),
	(7, 'core', 'form_sent', 'system', 'form_sent', false, true, true),
	(8, 'core', 'subscription_assigned', 'system', 'subscription_assigned', false, true, true),
	(9, 'core', 'coaches_changed', 'system', 'coaches_changed', false, true, true),
	(10, 'core', 'client_changed', 'system', 'client_changed', false, true, true),
	(11, 'core', 'reindex_folder', 'system', 'reindex_folder', false, false, true),
	(12, 'core', 'analyze_object', 'system', 'analyze_object', false, false, true),
	(13, 'core', 'send_email_verification_link', 'system', 'send_email_verification_link', false, false, true),
	(14, 'core', 'create_event_notifications', 'system', 'create_event_notifications', true, false, true),
	(15, 'core', 'build_notification_deliveries', 'system', 'build_notification_deliveries', false, false, true),
	(16, 'core', 'send_notification_emails', 'system', 'send_notification_emails', true, false, true),
	(17, 'checkins', 'review_weigh_in', 'runtime', 'review', false, false, true),
	(18, 'checkins', 'build_report', 'runtime', 'report', false, false, true),
	(19, 'checkins', 'notify_coach', 'runtime', 'notify', false, false, true),
	(20, 'videoreview', 'request_review', 'runtime', 'request_review', false, false, true);

INSERT INTO spotter_private.task_logs VALUES
	(26, 1, '{"at": "2026-06-09T09:00:00.000Z", "level": "info", "message": "c1 moved 10 kg"}');

INSERT INTO spotter_private.triggers OVERRIDING SYSTEM VALUE VALUES
	(1, 'core', 'manifest', '{"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 1}, "triggerKey": "task-generator-hourly", "taskIdentifier": "sweep"}', DEFAULT, DEFAULT, '2027-01-02 13:00:00+00'),
	(2, 'core', 'manifest', '{"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 1}, "triggerKey": "scheduled-forms-hourly", "taskIdentifier": "check_scheduled_forms"}', DEFAULT, DEFAULT, '2027-01-02 13:00:00+00'),
	(3, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_filled", "eventIdentifier": "core:form_filled"}', DEFAULT, DEFAULT, NULL),
	(4, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_feedback_sent", "eventIdentifier": "core:form_feedback_sent"}', DEFAULT, DEFAULT, NULL),
	(5, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "form_sent", "eventIdentifier": "core:form_sent"}', DEFAULT, DEFAULT, NULL),
	(6, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "subscription_assigned", "eventIdentifier": "core:subscription_assigned"}', DEFAULT, DEFAULT, NULL),
	(7, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "coaches_changed", "eventIdentifier": "core:coaches_changed"}', DEFAULT, DEFAULT, NULL),
	(8, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"id": "{{ event.data.id }}", "calledAt": "{{ event.createdAt }}", "studioId": "{{ event.data.studioId }}"}, "taskIdentifier": "client_changed", "eventIdentifier": "core:client_changed"}', DEFAULT, DEFAULT, NULL),
	(9, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "analyze_object", "eventIdentifier": "core:object_added"}', DEFAULT, DEFAULT, NULL),
	(10, 'core', 'manifest', '{"kind": "event", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "analyze_object", "eventIdentifier": "core:object_updated"}', DEFAULT, DEFAULT, NULL),
	(11, 'core', 'manifest', '{"kind": "event", "condition": "event.data.userEmail && event.data.userEmailVerified === false", "dataTemplate": {"userId": "{{ event.data.userId }}", "userEmail": "{{ event.data.userEmail }}"}, "taskIdentifier": "send_email_verification_link", "eventIdentifier": "core:new_user_registered"}', DEFAULT, DEFAULT, NULL),
	(12, 'checkins', 'manifest', '{"kind": "event", "condition": "event.data.kg > 0 && event.data.previousKg > 0", "onComplete": [{"condition": "task.success && task.result.large", "dataTemplate": {"text": "{{ task.data.name }} moved {{ task.data.change }} kg"}, "taskIdentifier": "notify_coach"}], "dataTemplate": {"name": "{{ event.data.name }}", "change": "{{ event.data.kg - event.data.previousKg }}"}, "taskIdentifier": "review_weigh_in", "eventIdentifier": "weighed_in"}', DEFAULT, DEFAULT, NULL),
	(13, 'checkins', 'manifest', '{"kind": "schedule", "config": {"kind": "interval", "unit": "hours", "interval": 6}, "triggerKey": "refresh", "taskIdentifier": "build_report"}', DEFAULT, DEFAULT, '2026-06-09 12:00:00+00'),
	(14, 'checkins', 'manifest', '{"kind": "schedule", "config": {"kind": "cron", "timezone": "Asia/Jerusalem", "expression": "0 8 * * 0"}, "onComplete": [{"dataTemplate": {"text": "The weekly report {{ task.success ? ''is ready'' : ''failed'' }}"}, "taskIdentifier": "notify_coach"}], "triggerKey": "sunday_report", "taskIdentifier": "build_report"}', DEFAULT, DEFAULT, '2026-06-14 05:00:00+00'),
	(15, 'checkins', 'manifest', '{"kind": "user_action", "scope": {"user": {"permissions": ["READ_REPORTS"]}}, "onProgress": [{"condition": "progressReport.details.percent === 50", "dataTemplate": {"text": "Your report is half done"}, "taskIdentifier": "notify_coach"}], "taskIdentifier": "build_report"}', DEFAULT, DEFAULT, NULL),
	(16, 'videoreview', 'manifest', '{"kind": "event", "condition": "event.data.mediaType === ''VIDEO''", "dataTemplate": {"folderId": "{{ event.data.folderId }}", "objectKey": "{{ event.data.objectKey }}"}, "taskIdentifier": "request_review", "eventIdentifier": "core:object_added"}', DEFAULT, DEFAULT, NULL),
	(17, 'checkins', 'registered', '{"kind": "event", "taskIdentifier": "build_report", "eventIdentifier": "asked"}', DEFAULT, DEFAULT, NULL);

INSERT INTO spotter_private.users VALUES
	('coach', 'coach@example.com', true, true, '2026-06-09 09:00:00+00'),
	('owner', 'owner@example.com', false, false, '2026-06-09 09:00:00+00');

INSERT INTO spotter_private.zones VALUES
	('CET'),
	('WET'),
	('Pacific/Noumea'),
	('Pacific/Bougainville'),
	('Pacific/Kwajalein'),
	('Pacific/Kosrae'),
	('Pacific/Auckland'),
	('Pacific/Ponape'),
	('Pacific/Johnston'),
	('Pacific/Efate'),
	('Pacific/Midway'),
	('Pacific/Marquesas'),
	('Pacific/Saipan'),
	('Pacific/Fiji'),
	('Pacific/Kanton'),
	('Pacific/Wake'),
	('Pacific/Kiritimati'),
	('Pacific/Wallis'),
	('Pacific/Fakaofo'),
	('Pacific/Galapagos'),
	('Pacific/Gambier'),
	('Pacific/Enderbury'),
	('Pacific/Pitcairn'),
	('Pacific/Guadalcanal'),
	('Pacific/Chatham'),
	('Pacific/Yap'),
	('Pacific/Rarotonga'),
	('Pacific/Chuuk'),
	('Pacific/Funafuti'),
	('Pacific/Honolulu'),
	('Pacific/Pago_Pago'),
	('Pacific/Guam'),
	('Pacific/Tarawa'),
	('Pacific/Apia'),
	('Pacific/Tongatapu'),
	('Pacific/Samoa'),
	('Pacific/Majuro'),
	('Pacific/Niue'),
	('Pacific/Easter'),
	('Pacific/Nauru'),
	('Pacific/Truk'),
	('Pacific/Port_Moresby'),
	('Pacific/Palau'),
	('Pacific/Norfolk'),
	('Pacific/Pohnpei'),
	('Pacific/Tahiti'),
	('MST'),
	('EET'),
	('HST'),
	('NZ-CHAT'),
	('Indian/Mauritius'),
	('Indian/Mayotte'),
	('Indian/Comoro'),
	('Indian/Cocos'),
	('Indian/Christmas'),
	('Indian/Mahe'),
	('Indian/Chagos'),
	('Indian/Antananarivo'),
	('Indian/Maldives'),
	('Indian/Reunion'),
	('Indian/Kerguelen'),
	('Universal'),
	('EST5EDT'),
	('Jamaica'),
	('Portugal'),
	('Atlantic/South_Georgia'),
	('Atlantic/Faroe'),
	('Atlantic/St_Helena'),
	('Atlantic/Jan_Mayen'),
	('Atlantic/Cape_Verde'),
	('Atlantic/Azores'),
	('Atlantic/Madeira'),
	('Atlantic/Canary'),
	('Atlantic/Bermuda'),
	('Atlantic/Faeroe'),
	('Atlantic/Reykjavik'),
	('Atlantic/Stanley'),
	('UTC'),
	('Kwajalein'),
	('EST'),
	('Cuba'),
	('Hongkong'),
	('Canada/Pacific'),
	('Canada/Saskatchewan'),
	('Canada/Atlantic'),
	('Canada/Newfoundland'),
	('Canada/Yukon'),
	('Canada/Eastern'),
	('Canada/Mountain'),
	('Canada/Central'),
	('UCT'),
	('GMT-0'),
	('GB'),
	('Turkey'),
	('ROC'),
	('Mexico/General'),
	('Mexico/BajaNorte'),
	('Mexico/BajaSur'),
	('Brazil/West'),
	('Brazil/DeNoronha'),
	('Brazil/East'),
	('Brazil/Acre'),
	('Libya'),
	('Asia/Aqtau'),
	('Asia/Karachi'),
	('Asia/Irkutsk'),
	('Asia/Yerevan'),
	('Asia/Kuala_Lumpur'),
	('Asia/Kashgar'),
	('Asia/Qyzylorda'),
	('Asia/Dushanbe'),
	('Asia/Ashkhabad'),
	('Asia/Calcutta'),
	('Asia/Krasnoyarsk'),
	('Asia/Gaza'),
	('Asia/Brunei'),
	('Asia/Dacca'),
	('Asia/Harbin'),
	('Asia/Istanbul'),
	('Asia/Amman'),
	('Asia/Taipei'),
	('Asia/Ho_Chi_Minh'),
	('Asia/Rangoon'),
	('Asia/Damascus'),
	('Asia/Qatar'),
	('Asia/Ust-Nera'),
	('Asia/Urumqi'),
	('Asia/Kuwait'),
	('Asia/Hovd'),
	('Asia/Tokyo'),
	('Asia/Ashgabat'),
	('Asia/Aqtobe'),
	('Asia/Thimphu'),
	('Asia/Muscat'),
	('Asia/Macao'),
	('Asia/Manila'),
	('Asia/Pyongyang'),
	('Asia/Ujung_Pandang'),
	('Asia/Choibalsan'),
	('Asia/Chungking'),
	('Asia/Chita'),
	('Asia/Oral'),
	('Asia/Omsk'),
	('Asia/Riyadh'),
	('Asia/Macau'),
	('Asia/Nicosia'),
	('Asia/Thimbu'),
	('Asia/Ulaanbaatar'),
	('Asia/Colombo'),
	('Asia/Saigon'),
	('Asia/Novokuznetsk'),
	('Asia/Katmandu'),
	('Asia/Bishkek'),
	('Asia/Bangkok'),
	('Asia/Shanghai'),
	('Asia/Atyrau'),
	('Asia/Beirut'),
	('Asia/Hong_Kong'),
	('Asia/Baku'),
	('Asia/Kabul'),
	('Asia/Anadyr'),
	('Asia/Qostanay'),
	('Asia/Vladivostok'),
	('Asia/Almaty'),
	('Asia/Yekaterinburg'),
	('Asia/Novosibirsk'),
	('Asia/Tomsk'),
	('Asia/Kathmandu'),
	('Asia/Samarkand'),
	('Asia/Kuching'),
	('Asia/Famagusta'),
	('Asia/Hebron'),
	('Asia/Tel_Aviv'),
	('Asia/Tbilisi'),
	('Asia/Ulan_Bator'),
	('Asia/Kolkata'),
	('Asia/Dubai'),
	('Asia/Pontianak'),
	('Asia/Dhaka'),
	('Asia/Kamchatka'),
	('Asia/Yangon'),
	('Asia/Seoul'),
	('Asia/Tehran'),
	('Asia/Yakutsk'),
	('Asia/Jayapura'),
	('Asia/Aden'),
	('Asia/Jakarta'),
	('Asia/Dili'),
	('Asia/Bahrain'),
	('Asia/Jerusalem'),
	('Asia/Sakhalin'),
	('Asia/Barnaul'),
	('Asia/Khandyga'),
	('Asia/Magadan'),
	('Asia/Srednekolymsk'),
	('Asia/Makassar'),
	('Asia/Phnom_Penh'),
	('Asia/Tashkent'),
	('Asia/Singapore'),
	('Asia/Chongqing'),
	('Asia/Baghdad'),
	('Asia/Vientiane'),
	('W-SU'),
	('Iran'),
	('Eire'),
	('Australia/Victoria'),
	('Australia/Canberra'),
	('Australia/Lindeman'),
	('Australia/Darwin'),
	('Australia/LHI'),
	('Australia/Melbourne'),
	('Australia/West'),
	('Australia/Hobart'),
	('Australia/Sydney'),
	('Australia/Perth'),
	('Australia/Lord_Howe'),
	('Australia/Currie'),
	('Australia/Queensland'),
	('Australia/Yancowinna'),
	('Australia/Brisbane'),
	('Australia/Tasmania'),
	('Australia/NSW'),
	('Australia/Adelaide'),
	('Australia/North'),
	('Australia/ACT'),
	('Australia/Eucla'),
	('Australia/South'),
	('Australia/Broken_Hill'),
	('Arctic/Longyearbyen'),
	('Egypt'),
	('Navajo'),
	('Israel'),
	('Europe/Riga'),
	('Europe/Belgrade'),
	('Europe/Podgorica'),
	('Europe/Sarajevo'),
	('Europe/Vaduz'),
	('Europe/Brussels'),
	('Europe/Istanbul'),
	('Europe/Simferopol'),
	('Europe/Rome'),
	('Europe/Berlin'),
	('Europe/Isle_of_Man'),
	('Europe/Kirov'),
	('Europe/Prague'),
	('Europe/Kyiv'),
	('Europe/Dublin'),
	('Europe/Bratislava'),
	('Europe/Mariehamn'),
	('Europe/Ulyanovsk'),
	('Europe/Oslo'),
	('Europe/Tiraspol'),
	('Europe/Amsterdam'),
	('Europe/Madrid'),
	('Europe/Uzhgorod'),
	('Europe/Zurich'),
	('Europe/Minsk'),
	('Europe/Kiev'),
	('Europe/Saratov'),
	('Europe/Monaco'),
	('Europe/Ljubljana'),
	('Europe/Nicosia'),
	('Europe/Budapest'),
	('Europe/Zaporozhye'),
	('Europe/Astrakhan'),
	('Europe/Helsinki'),
	('Europe/Vienna'),
	('Europe/Zagreb'),
	('Europe/Vatican'),
	('Europe/San_Marino'),
	('Europe/Jersey'),
	('Europe/Belfast'),
	('Europe/Moscow'),
	('Europe/Busingen'),
	('Europe/Guernsey'),
	('Europe/Lisbon'),
	('Europe/Chisinau'),
	('Europe/Skopje'),
	('Europe/Stockholm'),
	('Europe/Tallinn'),
	('Europe/Gibraltar'),
	('Europe/Vilnius'),
	('Europe/Tirane'),
	('Europe/Samara'),
	('Europe/Sofia'),
	('Europe/Copenhagen'),
	('Europe/Kaliningrad'),
	('Europe/Volgograd'),
	('Europe/Bucharest'),
	('Europe/Andorra'),
	('Europe/Luxembourg'),
	('Europe/Athens'),
	('Europe/Warsaw'),
	('Europe/Paris'),
	('Europe/Malta'),
	('Europe/London'),
	('Japan'),
	('GMT0'),
	('MET'),
	('Iceland'),
	('GMT'),
	('GMT+0'),
	('Greenwich'),
	('Chile/Continental'),
	('Chile/EasterIsland'),
	('Antarctica/Troll'),
	('Antarctica/Casey'),
	('Antarctica/McMurdo'),
	('Antarctica/Vostok'),
	('Antarctica/South_Pole'),
	('Antarctica/Mawson'),
	('Antarctica/DumontDUrville'),
	('Antarctica/Palmer'),
	('Antarctica/Syowa'),
	('Antarctica/Rothera'),
	('Antarctica/Davis'),
	('Antarctica/Macquarie'),
	('Zulu'),
	('CST6CDT'),
	('Etc/GMT+8'),
	('Etc/Universal'),
	('Etc/GMT-6'),
	('Etc/UTC'),
	('Etc/UCT'),
	('Etc/GMT-0'),
	('Etc/GMT+10'),
	('Etc/GMT+2'),
	('Etc/GMT+4'),
	('Etc/GMT+7'),
	('Etc/GMT-4'),
	('Etc/GMT+1'),
	('Etc/GMT-3'),
	('Etc/GMT-10'),
	('Etc/GMT-8'),
	('Etc/GMT0'),
	('Etc/GMT-5'),
	('Etc/GMT'),
	('Etc/GMT+0'),
	('Etc/Greenwich'),
	('Etc/GMT+11'),
	('Etc/Zulu'),
	('Etc/GMT+12'),
	('Etc/GMT-13'),
	('Etc/GMT-9'),
	('Etc/GMT+5'),
	('Etc/GMT+3'),
	('Etc/GMT-1'),
	('Etc/GMT-14'),
	('Etc/GMT-2'),
	('Etc/GMT-7'),
	('Etc/GMT-12'),
	('Etc/GMT+9'),
	('Etc/GMT+6'),
	('Etc/GMT-11'),
	('MST7MDT'),
	('NZ'),
	('GB-Eire'),
	('America/Fort_Wayne'),
	('America/Guyana'),
	('America/Montevideo'),
	('America/Manaus'),
	('America/St_Kitts'),
	('America/Shiprock'),
	('America/Guadeloupe'),
	('America/Sao_Paulo'),
	('America/Godthab'),
	('America/Tortola'),
	('America/Coyhaique'),
	('America/Curacao'),
	('America/Ensenada'),
	('America/Jamaica'),
	('America/Managua'),
	('America/Miquelon'),
	('America/La_Paz'),
	('America/Chihuahua'),
	('America/Detroit'),
	('America/Winnipeg'),
	('America/Indiana/Indianapolis'),
	('America/Indiana/Petersburg'),
	('America/Indiana/Tell_City'),
	('America/Indiana/Winamac'),
	('America/Indiana/Marengo'),
	('America/Indiana/Vevay'),
	('America/Indiana/Vincennes'),
	('America/Indiana/Knox'),
	('America/Port_of_Spain'),
	('America/Port-au-Prince'),
	('America/New_York'),
	('America/Grand_Turk'),
	('America/St_Vincent'),
	('America/Danmarkshavn'),
	('America/Coral_Harbour'),
	('America/Eirunepe'),
	('America/Indianapolis'),
	('America/Hermosillo'),
	('America/Los_Angeles'),
	('America/Mazatlan'),
	('America/Vancouver'),
	('America/Regina'),
	('America/Guayaquil'),
	('America/Adak'),
	('America/Metlakatla'),
	('America/Marigot'),
	('America/Cayenne'),
	('America/Porto_Velho'),
	('America/Guatemala'),
	('America/Panama'),
	('America/Thunder_Bay'),
	('America/Belem'),
	('America/Fort_Nelson'),
	('America/Araguaina'),
	('America/Aruba'),
	('America/Cordoba'),
	('America/Caracas'),
	('America/Moncton'),
	('America/Yakutat'),
	('America/Punta_Arenas'),
	('America/Denver'),
	('America/Nipigon'),
	('America/Tijuana'),
	('America/Boa_Vista'),
	('America/Asuncion'),
	('America/Iqaluit'),
	('America/North_Dakota/Center'),
	('America/North_Dakota/New_Salem'),
	('America/North_Dakota/Beulah'),
	('America/St_Lucia'),
	('America/Dominica'),
	('America/Bogota'),
	('America/Atka'),
	('America/Cuiaba'),
	('America/Chicago'),
	('America/Havana'),
	('America/Kentucky/Louisville'),
	('America/Kentucky/Monticello'),
	('America/Rainy_River'),
	('America/Campo_Grande'),
	('America/Santa_Isabel'),
	('America/Nassau'),
	('America/Jujuy'),
	('America/Atikokan'),
	('America/Rio_Branco'),
	('America/Ciudad_Juarez'),
	('America/Santarem'),
	('America/Phoenix'),
	('America/Santo_Domingo'),
	('America/Noronha'),
	('America/Swift_Current'),
	('America/Toronto'),
	('America/Louisville'),
	('America/Virgin'),
	('America/Kralendijk'),
	('America/Creston'),
	('America/Menominee'),
	('America/Puerto_Rico'),
	('America/Thule'),
	('America/Bahia'),
	('America/Glace_Bay'),
	('America/Antigua'),
	('America/Matamoros'),
	('America/Boise'),
	('America/Sitka'),
	('America/Argentina/Rio_Gallegos'),
	('America/Argentina/Tucuman'),
	('America/Argentina/Salta'),
	('America/Argentina/San_Luis'),
	('America/Argentina/Cordoba'),
	('America/Argentina/San_Juan'),
	('America/Argentina/La_Rioja'),
	('America/Argentina/Jujuy'),
	('America/Argentina/Ushuaia'),
	('America/Argentina/Buenos_Aires'),
	('America/Argentina/ComodRivadavia'),
	('America/Argentina/Catamarca'),
	('America/Argentina/Mendoza'),
	('America/Costa_Rica'),
	('America/Anguilla'),
	('America/Lima'),
	('America/Porto_Acre'),
	('America/Dawson_Creek'),
	('America/Resolute'),
	('America/Buenos_Aires'),
	('America/Blanc-Sablon'),
	('America/Halifax'),
	('America/Fortaleza'),
	('America/St_Johns'),
	('America/Bahia_Banderas'),
	('America/Nuuk'),
	('America/Cambridge_Bay'),
	('America/Inuvik'),
	('America/Cancun'),
	('America/Edmonton'),
	('America/Scoresbysund'),
	('America/Rankin_Inlet'),
	('America/Santiago'),
	('America/Belize'),
	('America/Rosario'),
	('America/Catamarca'),
	('America/Anchorage'),
	('America/Yellowknife'),
	('America/Lower_Princes'),
	('America/Grenada'),
	('America/Knox_IN'),
	('America/Ojinaga'),
	('America/Goose_Bay'),
	('America/Mexico_City'),
	('America/Montreal'),
	('America/Paramaribo'),
	('America/Dawson'),
	('America/Nome'),
	('America/Pangnirtung'),
	('America/Martinique'),
	('America/Recife'),
	('America/Merida'),
	('America/Cayman'),
	('America/Maceio'),
	('America/Whitehorse'),
	('America/Mendoza'),
	('America/Montserrat'),
	('America/El_Salvador'),
	('America/Juneau'),
	('America/Monterrey'),
	('America/Tegucigalpa'),
	('America/St_Thomas'),
	('America/St_Barthelemy'),
	('America/Barbados'),
	('Poland'),
	('Africa/Sao_Tome'),
	('Africa/Bamako'),
	('Africa/Mogadishu'),
	('Africa/Malabo'),
	('Africa/Cairo'),
	('Africa/Mbabane'),
	('Africa/Harare'),
	('Africa/Addis_Ababa'),
	('Africa/Gaborone'),
	('Africa/Nairobi'),
	('Africa/Lusaka'),
	('Africa/Johannesburg'),
	('Africa/Douala'),
	('Africa/Porto-Novo'),
	('Africa/Kampala'),
	('Africa/Luanda'),
	('Africa/Tripoli'),
	('Africa/Lagos'),
	('Africa/Niamey'),
	('Africa/Lubumbashi'),
	('Africa/Monrovia'),
	('Africa/Kigali'),
	('Africa/Lome'),
	('Africa/Accra'),
	('Africa/Maputo'),
	('Africa/Maseru'),
	('Africa/Bissau'),
	('Africa/Freetown'),
	('Africa/Asmera'),
	('Africa/Bujumbura'),
	('Africa/Kinshasa'),
	('Africa/Khartoum'),
	('Africa/Brazzaville'),
	('Africa/Banjul'),
	('Africa/Juba'),
	('Africa/Abidjan'),
	('Africa/Ndjamena'),
	('Africa/Nouakchott'),
	('Africa/Algiers'),
	('Africa/Bangui'),
	('Africa/Dar_es_Salaam'),
	('Africa/Asmara'),
	('Africa/Ceuta'),
	('Africa/Timbuktu'),
	('Africa/Casablanca'),
	('Africa/Windhoek'),
	('Africa/El_Aaiun'),
	('Africa/Libreville'),
	('Africa/Blantyre'),
	('Africa/Tunis'),
	('Africa/Ouagadougou'),
	('Africa/Conakry'),
	('Africa/Djibouti'),
	('Africa/Dakar'),
	('ROK'),
	('US/Pacific'),
	('US/Arizona'),
	('US/Indiana-Starke'),
	('US/Aleutian'),
	('US/Alaska'),
	('US/Eastern'),
	('US/Hawaii'),
	('US/Mountain'),
	('US/East-Indiana'),
	('US/Michigan'),
	('US/Samoa'),
	('US/Central'),
	('PRC'),
	('Singapore'),
	('PST8PDT');

INSERT INTO spotter_source.client_coaches VALUES
	('demo1', 'c30', 'coach2', '2024-09-23 06:28:14.641221+00'),
	('demo1', 'c10', 'coach2', '2024-12-28 22:45:54.03707+00'),
	('demo2', 'c33', 'coach2', '2025-01-17 12:44:39.472733+00'),
	('demo1', 'c4', 'coach2', '2025-02-10 14:02:23.331885+00'),
	('demo1', 'c35', 'coach1', '2025-04-01 15:17:48.618143+00'),
	('demo1', 'c32', 'coach2', '2025-08-31 18:51:37.094285+00');

INSERT INTO spotter_source.clients VALUES
	('demo1', 'c1', 'Trainee 1', NULL, 'ACTIVE', 'coach1', NULL, '1965-12-16', '2026-06-10 01:33:10.749106+00', '2024-06-20 23:33:27.434106+00', NULL),
	('demo1', 'c34', 'Trainee 34', NULL, 'ACTIVE', 'coach2', NULL, '1973-08-04', '2026-06-10 08:49:03.256492+00', '2024-06-27 13:29:53.213475+00', NULL),
	('demo1', 'c19', 'Trainee 19', NULL, 'ACTIVE', 'coach2', NULL, '2003-01-17', '2026-06-10 00:45:16.130141+00', '2024-07-04 06:13:13.317926+00', NULL),
	('demo1', 'c31', 'Trainee 31', NULL, 'ACTIVE', 'coach2', NULL, '1992-04-05', '2026-06-09 18:46:20.894566+00', '2024-07-14 21:16:57.554891+00', NULL),
	('demo2', 'c18', 'מתאמן 18', NULL, 'ACTIVE', 'coach2', 'Europe/Berlin', '1987-01-12', '2026-06-09 08:49:54.910965+00', '2024-07-17 08:48:49.665434+00', NULL),
	('demo2', 'c21', 'מתאמן 21', NULL, 'ACTIVE', 'coach1', NULL, '1993-11-16', '2026-05-16 16:56:45.513883+00', '2024-08-04 03:31:29.315522+00', NULL),
	('demo1', 'c25', 'Trainee 25', NULL, 'ACTIVE', 'coach1', 'Asia/Bangkok', '1991-11-05', '2026-06-10 07:50:43.833048+00', '2024-08-15 23:40:33.998358+00', NULL),
	('demo2', 'c29', 'מתאמן 29', NULL, 'ACTIVE', 'coach1', NULL, '1968-05-18', '2026-06-09 10:14:11.160537+00', '2024-08-27 00:59:57.363067+00', NULL),
	('demo1', 'c28', 'Trainee 28', NULL, 'ACTIVE', 'coach2', NULL, '1997-07-30', '2026-06-10 01:46:53.798773+00', '2024-09-11 17:29:51.379273+00', NULL),
	('demo1', 'c30', 'Trainee 30', NULL, 'ACTIVE', 'coach1', NULL, '1978-07-24', '2026-05-14 19:59:24.166814+00', '2024-09-23 06:28:14.641221+00', NULL),
	('demo2', 'c13', 'מתאמן 13', NULL, 'FROZEN', 'coach2', NULL, '2003-11-17', '2026-06-10 01:28:15.825451+00', '2024-10-17 17:03:33.671958+00', NULL),
	('demo1', 'c8', 'Trainee 8', NULL, 'ACTIVE', 'coach1', NULL, '1985-07-17', '2026-05-10 14:39:40.206978+00', '2024-11-01 21:13:12.471421+00', NULL),
	('demo1', 'c10', 'Trainee 10', NULL, 'ACTIVE', 'coach2', NULL, '1965-07-22', '2026-05-14 14:57:40.804939+00', '2024-12-28 22:45:54.03707+00', NULL),
	('demo1', 'c14', 'Trainee 14', NULL, 'ACTIVE', 'coach1', NULL, '1967-09-21', '2026-06-10 05:45:44.117078+00', '2025-01-11 11:50:19.264626+00', NULL),
	('demo2', 'c22', 'מתאמן 22', NULL, 'ACTIVE', 'coach2', NULL, '1978-08-29', '2026-06-10 08:38:26.365242+00', '2025-01-14 20:39:26.920066+00', NULL),
	('demo2', 'c33', 'מתאמן 33', NULL, 'ACTIVE', 'coach2', NULL, '1966-11-23', '2026-06-10 00:57:27.047675+00', '2025-01-17 12:44:39.472733+00', NULL),
	('demo1', 'c6', 'Trainee 6', NULL, 'ACTIVE', 'coach2', NULL, '1984-06-09', '2026-06-10 05:13:02.771221+00', '2025-02-09 10:57:05.11611+00', NULL),
	('demo1', 'c4', 'Trainee 4', NULL, 'ACTIVE', 'coach2', NULL, '1966-09-16', '2026-06-07 20:02:12.158178+00', '2025-02-10 14:02:23.331885+00', NULL),
	('demo1', 'c27', 'Trainee 27', NULL, 'ACTIVE', 'coach1', NULL, '1994-11-03', '2026-06-09 21:56:51.043921+00', '2025-03-09 11:00:02.321184+00', NULL),
	('demo1', 'c11', 'Trainee 11', NULL, 'FROZEN', 'coach1', NULL, '1999-01-19', '2026-06-10 06:37:12.410386+00', '2025-03-22 19:21:04.076293+00', NULL),
	('demo1', 'c35', 'Trainee 35', NULL, 'FROZEN', NULL, 'America/Chicago', '1971-05-29', '2026-06-09 00:58:08.913693+00', '2025-04-01 15:17:48.618143+00', NULL),
	('demo1', 'c23', 'Trainee 23', NULL, 'ACTIVE', 'coach1', NULL, '1984-05-27', '2026-06-09 21:46:34.227744+00', '2025-04-29 05:00:18.30436+00', NULL),
	('demo1', 'c36', 'Trainee 36', NULL, 'ACTIVE', 'coach1', NULL, '1977-03-19', '2026-06-10 02:54:17.717162+00', '2025-06-08 03:11:25.983324+00', NULL),
	('demo1', 'c17', 'Trainee 17', NULL, 'ACTIVE', 'coach1', NULL, '1991-04-03', '2026-06-09 09:48:52.850504+00', '2025-06-25 15:06:22.857227+00', NULL),
	('demo1', 'c7', 'Trainee 7', NULL, 'ACTIVE', 'coach2', NULL, '2000-02-27', '2026-06-10 01:23:08.413771+00', '2025-08-14 21:47:46.91891+00', NULL),
	('demo1', 'c32', 'Trainee 32', NULL, 'FROZEN', 'coach2', NULL, '1999-01-29', '2026-06-10 06:52:13.596975+00', '2025-08-31 18:51:37.094285+00', NULL),
	('demo1', 'c9', 'Trainee 9', NULL, 'ACTIVE', 'coach2', NULL, '1990-01-18', '2026-06-10 08:04:31.158727+00', '2025-10-21 14:49:39.166675+00', NULL),
	('demo1', 'c26', 'Trainee 26', NULL, 'ACTIVE', 'coach2', NULL, '1966-08-15', '2026-06-07 06:02:47.47461+00', '2025-11-16 14:32:04.276078+00', NULL),
	('demo2', 'c15', 'מתאמן 15', NULL, 'ACTIVE', 'coach1', NULL, '1998-10-23', '2026-06-10 08:25:00.064337+00', '2025-12-04 07:33:27.041001+00', NULL),
	('demo1', 'c20', 'Trainee 20', NULL, 'ACTIVE', 'coach2', NULL, '2001-07-16', '2026-06-03 14:55:16.027611+00', '2025-12-23 04:38:40.479012+00', NULL),
	('demo2', 'c2', 'מתאמן 2', NULL, 'FROZEN', 'coach2', NULL, '1997-03-06', '2026-06-10 04:42:57.604717+00', '2025-12-28 22:39:50.99257+00', NULL),
	('demo1', 'c5', 'Trainee 5', NULL, 'ACTIVE', 'coach2', NULL, '1975-10-25', '2026-06-10 06:45:03.973283+00', '2026-02-20 19:07:43.023305+00', NULL),
	('demo1', 'c12', 'Trainee 12', NULL, 'ACTIVE', 'coach1', NULL, '1991-05-30', '2026-06-10 07:06:38.739123+00', '2026-03-04 05:54:12.427554+00', NULL),
	('demo1', 'c24', 'Trainee 24', NULL, 'ACTIVE', 'coach1', NULL, '1997-11-21', '2026-05-31 11:13:21.171005+00', '2026-03-20 14:07:53.052728+00', NULL),
	('demo1', 'c16', 'Trainee 16', NULL, 'ACTIVE', 'coach1', NULL, '1992-07-03', '2026-06-10 07:30:57.463074+00', '2026-04-01 17:40:45.698154+00', NULL),
	('demo2', 'c3', 'מתאמן 3', NULL, 'ACTIVE', 'coach2', NULL, '2005-07-16', '2026-06-10 08:04:56.701455+00', '2026-04-22 20:17:02.198975+00', NULL),
	('s1', 'old1', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'old2', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'old3', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'c1', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'c2', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'c:3', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'late', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-06-03 08:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'moved', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-03-12 09:00:00+00', '2026-05-16 09:00:00+00', NULL),
	('s2', 'old1', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'old2', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'old3', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'c1', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'c2', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'c:3', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, '1990-06-10', '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'late', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-06-03 08:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'night', 'Trainee', NULL, 'ACTIVE', 'coach', 'Pacific/Honolulu', NULL, '2026-06-10 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'moved', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-03-12 09:00:00+00', '2026-05-16 09:00:00+00', NULL),
	('s1', 'deleted', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', '2026-05-22 09:00:00+00'),
	('s2', 'deleted', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', '2026-05-22 09:00:00+00'),
	('s1', 'frozen', 'Trainee', NULL, 'FROZEN', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'frozen', 'Trainee', NULL, 'FROZEN', 'coach', NULL, NULL, '2026-05-01 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'lapses', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-22 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'lapses', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-05-22 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'returns', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-06-07 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s2', 'returns', 'Trainee', NULL, 'ACTIVE', 'coach', NULL, NULL, '2026-06-07 09:00:00+00', '2025-08-14 09:00:00+00', NULL),
	('s1', 'night', 'Trainee', NULL, 'ACTIVE', 'coach', 'Pacific/Honolulu', NULL, '2026-06-05 09:00:00+00', '2025-08-14 09:00:00+00', NULL);

INSERT INTO spotter_source.coaches VALUES
	('demo1', 'coach1', 'Coach 1', true, true, '2023-12-24 09:00:00+00'),
	('demo1', 'coach2', 'Coach 2', false, true, '2023-12-25 09:00:00+00'),
	('demo2', 'coach1', 'Coach 1', true, true, '2023-12-24 09:00:00+00'),
	('demo2', 'coach2', 'Coach 2', false, true, '2023-12-25 09:00:00+00'),
	('s1', 'owner', 'Coach', true, true, '2025-05-06 09:00:00+00'),
	('s1', 'coach', 'Coach', false, true, '2025-05-06 09:00:00+00'),
	('s1', 'other', 'Coach', false, true, '2025-05-06 09:00:00+00'),
	('s2', 'owner', 'Coach', true, true, '2025-05-06 09:00:00+00'),
	('s2', 'coach', 'Coach', false, true, '2025-05-06 09:00:00+00'),
	('s2', 'other', 'Coach', false, true, '2025-05-06 09:00:00+00');

INSERT INTO spotter_source.form_assignments VALUES
	('s1', 'c1-17', 'c1', 'f1', 'PENDING', '2026-05-24 09:00:00+00'),
	('s2', 'c1-17', 'c1', 'f1', 'PENDING', '2026-05-24 09:00:00+00'),
	('s1', 'c2-3', 'c2', 'f1', 'PENDING', '2026-06-07 09:00:00+00'),
	('s2', 'c2-3', 'c2', 'f1', 'PENDING', '2026-06-07 09:00:00+00'),
	('s1', 'c:3-0', 'c:3', 'f1', 'PENDING', '2026-06-10 09:00:00+00'),
	('s2', 'c:3-0', 'c:3', 'f1', 'PENDING', '2026-06-10 09:00:00+00');

INSERT INTO spotter_source.form_responses VALUES
	('s1', 'c1-17', 'c1', 'f1', '{"q": 1}', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00'),
	('s2', 'c1-17', 'c1', 'f1', '{"q": 1}', '2026-05-24 09:00:00+00', '2026-05-24 09:00:00+00'),
	('s1', 'c2-3', 'c2', 'f1', '{"q": 1}', '2026-06-07 09:00:00+00', NULL),
	('s2', 'c2-3', 'c2', 'f1', '{"q": 1}', '2026-06-07 09:00:00+00', NULL),
	('s1', 'c:3-0', 'c:3', 'f1', '{"q": 1}', '2026-06-10 09:00:00+00', NULL),
	('s2', 'c:3-0', 'c:3', 'f1', '{"q": 1}', '2026-06-10 09:00:00+00', NULL),
	('s1', 'queued', 'c1', 'f1', '{}', '2026-06-10 09:00:00+00', NULL),
	('s2', 'queued', 'c1', 'f1', '{}', '2026-06-10 09:00:00+00', NULL);

INSERT INTO spotter_source.form_templates VALUES
	('demo1', 'check-in', 'Weekly check-in', 'CHECK_IN', '[{"key": "week", "type": "rating", "label": "How was your week?"}]'),
	('demo2', 'check-in', 'Weekly check-in', 'CHECK_IN', '[{"key": "week", "type": "rating", "label": "How was your week?"}]'),
	('s1', 'f1', 'Check-in', 'CHECK_IN', '[{"key": "q", "type": "rating"}]'),
	('s2', 'f1', 'Check-in', 'CHECK_IN', '[{"key": "q", "type": "rating"}]');

INSERT INTO spotter_source.meal_logs VALUES
	('demo1', 'm32-29', 'c32', 566, '2026-05-31 09:27:32.274549+00'),
	('demo1', 'm7-29', 'c7', 474, '2026-05-31 09:47:37.74774+00'),
	('demo1', 'm34-29', 'c34', 411, '2026-05-31 09:47:49.409475+00'),
	('demo1', 'm14-29', 'c14', 655, '2026-05-31 11:15:49.402669+00'),
	('demo1', 'm35-29', 'c35', 641, '2026-05-31 12:02:16.709028+00'),
	('demo1', 'm28-29', 'c28', 695, '2026-05-31 12:08:30.229808+00'),
	('demo1', 'm1-29', 'c1', 966, '2026-05-31 13:36:32.334437+00'),
	('demo2', 'm15-29', 'c15', 896, '2026-05-31 14:09:35.142351+00'),
	('demo1', 'm4-29', 'c4', 769, '2026-05-31 14:25:15.567586+00'),
	('demo1', 'm9-29', 'c9', 657, '2026-05-31 15:04:05.922759+00'),
	('demo2', 'm18-29', 'c18', 708, '2026-05-31 16:04:25.248048+00'),
	('demo1', 'm20-29', 'c20', 382, '2026-05-31 16:55:37.481743+00'),
	('demo1', 'm32-28', 'c32', 415, '2026-05-31 17:27:32.274549+00'),
	('demo1', 'm7-28', 'c7', 456, '2026-05-31 17:47:37.74774+00'),
	('demo1', 'm34-28', 'c34', 371, '2026-05-31 17:47:49.409475+00'),
	('demo1', 'm14-28', 'c14', 373, '2026-05-31 19:15:49.402669+00'),
	('demo1', 'm35-28', 'c35', 560, '2026-05-31 20:02:16.709028+00'),
	('demo1', 'm28-28', 'c28', 442, '2026-05-31 20:08:30.229808+00'),
	('demo1', 'm1-28', 'c1', 643, '2026-05-31 21:36:32.334437+00'),
	('demo2', 'm15-28', 'c15', 643, '2026-05-31 22:09:35.142351+00'),
	('demo1', 'm4-28', 'c4', 847, '2026-05-31 22:25:15.567586+00'),
	('demo1', 'm9-28', 'c9', 651, '2026-05-31 23:04:05.922759+00'),
	('demo2', 'm18-28', 'c18', 424, '2026-06-01 00:04:25.248048+00'),
	('demo1', 'm20-28', 'c20', 535, '2026-06-01 00:55:37.481743+00'),
	('demo1', 'm32-27', 'c32', 545, '2026-06-01 01:27:32.274549+00'),
	('demo1', 'm7-27', 'c7', 852, '2026-06-01 01:47:37.74774+00'),
	('demo1', 'm34-27', 'c34', 649, '2026-06-01 01:47:49.409475+00'),
	('demo1', 'm14-27', 'c14', 655, '2026-06-01 03:15:49.402669+00'),
	('demo1', 'm35-27', 'c35', 560, '2026-06-01 04:02:16.709028+00'),
	('demo1', 'm28-27', 'c28', 686, '2026-06-01 04:08:30.229808+00'),
	('demo1', 'm1-27', 'c1', 889, '2026-06-01 05:36:32.334437+00'),
	('demo2', 'm15-27', 'c15', 585, '2026-06-01 06:09:35.142351+00'),
	('demo1', 'm4-27', 'c4', 821, '2026-06-01 06:25:15.567586+00'),
	('demo1', 'm9-27', 'c9', 563, '2026-06-01 07:04:05.922759+00'),
	('demo2', 'm18-27', 'c18', 440, '2026-06-01 08:04:25.248048+00'),
	('demo1', 'm20-27', 'c20', 449, '2026-06-01 08:55:37.481743+00'),
	('demo1', 'm32-26', 'c32', 439, '2026-06-01 09:27:32.274549+00'),
	('demo1', 'm7-26', 'c7', 917, '2026-06-01 09:47:37.74774+00'),
	('demo1', 'm34-26', 'c34', 739, '2026-06-01 09:47:49.409475+00'),
	('demo1', 'm14-26', 'c14', 429, '2026-06-01 11:15:49.402669+00'),
	('demo1', 'm35-26', 'c35', 483, '2026-06-01 12:02:16.709028+00'),
	('demo1', 'm28-26', 'c28', 830, '2026-06-01 12:08:30.229808+00'),
	('demo1', 'm1-26', 'c1', 919, '2026-06-01 13:36:32.334437+00'),
	('demo2', 'm15-26', 'c15', 759, '2026-06-01 14:09:35.142351+00'),
	('demo1', 'm4-26', 'c4', 615, '2026-06-01 14:25:15.567586+00'),
	('demo1', 'm9-26', 'c9', 421, '2026-06-01 15:04:05.922759+00'),
	('demo2', 'm18-26', 'c18', 455, '2026-06-01 16:04:25.248048+00'),
	('demo1', 'm20-26', 'c20', 600, '2026-06-01 16:55:37.481743+00'),
	('demo1', 'm32-25', 'c32', 486, '2026-06-01 17:27:32.274549+00'),
	('demo1', 'm7-25', 'c7', 651, '2026-06-01 17:47:37.74774+00'),
	('demo1', 'm34-25', 'c34', 703, '2026-06-01 17:47:49.409475+00'),
	('demo1', 'm14-25', 'c14', 417, '2026-06-01 19:15:49.402669+00'),
	('demo1', 'm35-25', 'c35', 596, '2026-06-01 20:02:16.709028+00'),
	('demo1', 'm28-25', 'c28', 476, '2026-06-01 20:08:30.229808+00'),
	('demo1', 'm1-25', 'c1', 1003, '2026-06-01 21:36:32.334437+00'),
	('demo2', 'm15-25', 'c15', 611, '2026-06-01 22:09:35.142351+00'),
	('demo1', 'm4-25', 'c4', 445, '2026-06-01 22:25:15.567586+00'),
	('demo1', 'm9-25', 'c9', 486, '2026-06-01 23:04:05.922759+00'),
	('demo2', 'm18-25', 'c18', 465, '2026-06-02 00:04:25.248048+00'),
	('demo1', 'm20-25', 'c20', 358, '2026-06-02 00:55:37.481743+00'),
	('demo1', 'm32-24', 'c32', 451, '2026-06-02 01:27:32.274549+00'),
	('demo1', 'm7-24', 'c7', 738, '2026-06-02 01:47:37.74774+00'),
	('demo1', 'm34-24', 'c34', 389, '2026-06-02 01:47:49.409475+00'),
	('demo1', 'm14-24', 'c14', 693, '2026-06-02 03:15:49.402669+00'),
	('demo1', 'm35-24', 'c35', 444, '2026-06-02 04:02:16.709028+00'),
	('demo1', 'm28-24', 'c28', 689, '2026-06-02 04:08:30.229808+00'),
	('demo1', 'm1-24', 'c1', 1047, '2026-06-02 05:36:32.334437+00'),
	('demo2', 'm15-24', 'c15', 690, '2026-06-02 06:09:35.142351+00'),
	('demo1', 'm4-24', 'c4', 434, '2026-06-02 06:25:15.567586+00'),
	('demo1', 'm9-24', 'c9', 689, '2026-06-02 07:04:05.922759+00'),
	('demo2', 'm18-24', 'c18', 462, '2026-06-02 08:04:25.248048+00'),
	('demo1', 'm20-24', 'c20', 431, '2026-06-02 08:55:37.481743+00'),
	('demo1', 'm32-23', 'c32', 419, '2026-06-02 09:27:32.274549+00'),
	('demo1', 'm7-23', 'c7', 537, '2026-06-02 09:47:37.74774+00'),
	('demo1', 'm34-23', 'c34', 591, '2026-06-02 09:47:49.409475+00'),
	('demo1', 'm14-23', 'c14', 392, '2026-06-02 11:15:49.402669+00'),
	('demo1', 'm35-23', 'c35', 534, '2026-06-02 12:02:16.709028+00'),
	('demo1', 'm28-23', 'c28', 760, '2026-06-02 12:08:30.229808+00'),
	('demo1', 'm1-23', 'c1', 845, '2026-06-02 13:36:32.334437+00'),
	('demo2', 'm15-23', 'c15', 605, '2026-06-02 14:09:35.142351+00'),
	('demo1', 'm4-23', 'c4', 837, '2026-06-02 14:25:15.567586+00'),
	('demo1', 'm9-23', 'c9', 436, '2026-06-02 15:04:05.922759+00'),
	('demo2', 'm18-23', 'c18', 413, '2026-06-02 16:04:25.248048+00'),
	('demo1', 'm20-23', 'c20', 353, '2026-06-02 16:55:37.481743+00'),
	('demo1', 'm32-22', 'c32', 642, '2026-06-02 17:27:32.274549+00'),
	('demo1', 'm7-22', 'c7', 808, '2026-06-02 17:47:37.74774+00'),
	('demo1', 'm34-22', 'c34', 521, '2026-06-02 17:47:49.409475+00'),
	('demo1', 'm14-22', 'c14', 488, '2026-06-02 19:15:49.402669+00'),
	('demo1', 'm35-22', 'c35', 651, '2026-06-02 20:02:16.709028+00'),
	('demo1', 'm28-22', 'c28', 724, '2026-06-02 20:08:30.229808+00'),
	('demo1', 'm1-22', 'c1', 718, '2026-06-02 21:36:32.334437+00'),
	('demo2', 'm15-22', 'c15', 589, '2026-06-02 22:09:35.142351+00'),
	('demo1', 'm4-22', 'c4', 870, '2026-06-02 22:25:15.567586+00'),
	('demo1', 'm9-22', 'c9', 455, '2026-06-02 23:04:05.922759+00'),
	('demo2', 'm18-22', 'c18', 457, '2026-06-03 00:04:25.248048+00'),
	('demo1', 'm20-22', 'c20', 375, '2026-06-03 00:55:37.481743+00'),
	('demo1', 'm32-21', 'c32', 533, '2026-06-03 01:27:32.274549+00'),
	('demo1', 'm7-21', 'c7', 528, '2026-06-03 01:47:37.74774+00'),
	('demo1', 'm34-21', 'c34', 421, '2026-06-03 01:47:49.409475+00'),
	('demo1', 'm14-21', 'c14', 549, '2026-06-03 03:15:49.402669+00'),
	('demo1', 'm35-21', 'c35', 624, '2026-06-03 04:02:16.709028+00'),
	('demo1', 'm28-21', 'c28', 539, '2026-06-03 04:08:30.229808+00'),
	('demo1', 'm1-21', 'c1', 1000, '2026-06-03 05:36:32.334437+00'),
	('demo2', 'm15-21', 'c15', 720, '2026-06-03 06:09:35.142351+00'),
	('demo1', 'm4-21', 'c4', 745, '2026-06-03 06:25:15.567586+00'),
	('demo1', 'm9-21', 'c9', 506, '2026-06-03 07:04:05.922759+00'),
	('demo2', 'm18-21', 'c18', 593, '2026-06-03 08:04:25.248048+00'),
	('demo1', 'm20-21', 'c20', 349, '2026-06-03 08:55:37.481743+00'),
	('demo1', 'm32-20', 'c32', 621, '2026-06-03 09:27:32.274549+00'),
	('demo1', 'm7-20', 'c7', 806, '2026-06-03 09:47:37.74774+00'),
	('demo1', 'm34-20', 'c34', 409, '2026-06-03 09:47:49.409475+00'),
	('demo1', 'm14-20', 'c14', 717, '2026-06-03 11:15:49.402669+00'),
	('demo1', 'm35-20', 'c35', 463, '2026-06-03 12:02:16.709028+00'),
	('demo1', 'm28-20', 'c28', 786, '2026-06-03 12:08:30.229808+00'),
	('demo1', 'm1-20', 'c1', 847, '2026-06-03 13:36:32.334437+00'),
	('demo2', 'm15-20', 'c15', 589, '2026-06-03 14:09:35.142351+00'),
	('demo1', 'm4-20', 'c4', 811, '2026-06-03 14:25:15.567586+00'),
	('demo1', 'm9-20', 'c9', 632, '2026-06-03 15:04:05.922759+00'),
	('demo2', 'm18-20', 'c18', 678, '2026-06-03 16:04:25.248048+00'),
	('demo1', 'm32-19', 'c32', 488, '2026-06-03 17:27:32.274549+00'),
	('demo1', 'm7-19', 'c7', 716, '2026-06-03 17:47:37.74774+00'),
	('demo1', 'm34-19', 'c34', 630, '2026-06-03 17:47:49.409475+00'),
	('demo1', 'm14-19', 'c14', 476, '2026-06-03 19:15:49.402669+00'),
	('demo1', 'm35-19', 'c35', 577, '2026-06-03 20:02:16.709028+00'),
	('demo1', 'm28-19', 'c28', 571, '2026-06-03 20:08:30.229808+00'),
	('demo1', 'm1-19', 'c1', 937, '2026-06-03 21:36:32.334437+00'),
	('demo2', 'm15-19', 'c15', 635, '2026-06-03 22:09:35.142351+00'),
	('demo1', 'm4-19', 'c4', 622, '2026-06-03 22:25:15.567586+00'),
	('demo1', 'm9-19', 'c9', 764, '2026-06-03 23:04:05.922759+00'),
	('demo2', 'm18-19', 'c18', 478, '2026-06-04 00:04:25.248048+00'),
	('demo1', 'm32-18', 'c32', 807, '2026-06-04 01:27:32.274549+00'),
	('demo1', 'm7-18', 'c7', 463, '2026-06-04 01:47:37.74774+00'),
	('demo1', 'm34-18', 'c34', 521, '2026-06-04 01:47:49.409475+00'),
	('demo1', 'm14-18', 'c14', 426, '2026-06-04 03:15:49.402669+00'),
	('demo1', 'm35-18', 'c35', 409, '2026-06-04 04:02:16.709028+00'),
	('demo1', 'm28-18', 'c28', 435, '2026-06-04 04:08:30.229808+00'),
	('demo1', 'm1-18', 'c1', 1170, '2026-06-04 05:36:32.334437+00'),
	('demo2', 'm15-18', 'c15', 506, '2026-06-04 06:09:35.142351+00'),
	('demo1', 'm4-18', 'c4', 695, '2026-06-04 06:25:15.567586+00'),
	('demo1', 'm9-18', 'c9', 450, '2026-06-04 07:04:05.922759+00'),
	('demo2', 'm18-18', 'c18', 400, '2026-06-04 08:04:25.248048+00'),
	('demo1', 'm32-17', 'c32', 475, '2026-06-04 09:27:32.274549+00'),
	('demo1', 'm7-17', 'c7', 558, '2026-06-04 09:47:37.74774+00'),
	('demo1', 'm34-17', 'c34', 477, '2026-06-04 09:47:49.409475+00'),
	('demo1', 'm14-17', 'c14', 516, '2026-06-04 11:15:49.402669+00'),
	('demo1', 'm35-17', 'c35', 664, '2026-06-04 12:02:16.709028+00'),
	('demo1', 'm28-17', 'c28', 538, '2026-06-04 12:08:30.229808+00'),
	('demo1', 'm1-17', 'c1', 578, '2026-06-04 13:36:32.334437+00'),
	('demo2', 'm15-17', 'c15', 766, '2026-06-04 14:09:35.142351+00'),
	('demo1', 'm4-17', 'c4', 628, '2026-06-04 14:25:15.567586+00'),
	('demo1', 'm9-17', 'c9', 539, '2026-06-04 15:04:05.922759+00'),
	('demo2', 'm18-17', 'c18', 705, '2026-06-04 16:04:25.248048+00'),
	('demo1', 'm32-16', 'c32', 834, '2026-06-04 17:27:32.274549+00'),
	('demo1', 'm7-16', 'c7', 916, '2026-06-04 17:47:37.74774+00'),
	('demo1', 'm34-16', 'c34', 708, '2026-06-04 17:47:49.409475+00'),
	('demo1', 'm14-16', 'c14', 668, '2026-06-04 19:15:49.402669+00'),
	('demo1', 'm35-16', 'c35', 405, '2026-06-04 20:02:16.709028+00'),
	('demo1', 'm28-16', 'c28', 767, '2026-06-04 20:08:30.229808+00'),
	('demo1', 'm1-16', 'c1', 749, '2026-06-04 21:36:32.334437+00'),
	('demo2', 'm15-16', 'c15', 643, '2026-06-04 22:09:35.142351+00'),
	('demo1', 'm4-16', 'c4', 506, '2026-06-04 22:25:15.567586+00'),
	('demo1', 'm9-16', 'c9', 412, '2026-06-04 23:04:05.922759+00'),
	('demo2', 'm18-16', 'c18', 621, '2026-06-05 00:04:25.248048+00'),
	('demo1', 'm32-15', 'c32', 666, '2026-06-05 01:27:32.274549+00'),
	('demo1', 'm7-15', 'c7', 833, '2026-06-05 01:47:37.74774+00'),
	('demo1', 'm34-15', 'c34', 567, '2026-06-05 01:47:49.409475+00'),
	('demo1', 'm14-15', 'c14', 484, '2026-06-05 03:15:49.402669+00'),
	('demo1', 'm35-15', 'c35', 455, '2026-06-05 04:02:16.709028+00'),
	('demo1', 'm28-15', 'c28', 759, '2026-06-05 04:08:30.229808+00'),
	('demo1', 'm1-15', 'c1', 681, '2026-06-05 05:36:32.334437+00'),
	('demo2', 'm15-15', 'c15', 601, '2026-06-05 06:09:35.142351+00'),
	('demo1', 'm4-15', 'c4', 825, '2026-06-05 06:25:15.567586+00'),
	('demo1', 'm9-15', 'c9', 732, '2026-06-05 07:04:05.922759+00'),
	('demo2', 'm18-15', 'c18', 678, '2026-06-05 08:04:25.248048+00'),
	('demo1', 'm32-14', 'c32', 687, '2026-06-05 09:27:32.274549+00'),
	('demo1', 'm7-14', 'c7', 489, '2026-06-05 09:47:37.74774+00'),
	('demo1', 'm34-14', 'c34', 579, '2026-06-05 09:47:49.409475+00'),
	('demo1', 'm14-14', 'c14', 364, '2026-06-05 11:15:49.402669+00'),
	('demo1', 'm35-14', 'c35', 438, '2026-06-05 12:02:16.709028+00'),
	('demo1', 'm28-14', 'c28', 489, '2026-06-05 12:08:30.229808+00'),
	('demo1', 'm1-14', 'c1', 1147, '2026-06-05 13:36:32.334437+00'),
	('demo2', 'm15-14', 'c15', 769, '2026-06-05 14:09:35.142351+00'),
	('demo1', 'm4-14', 'c4', 773, '2026-06-05 14:25:15.567586+00'),
	('demo1', 'm9-14', 'c9', 667, '2026-06-05 15:04:05.922759+00'),
	('demo2', 'm18-14', 'c18', 623, '2026-06-05 16:04:25.248048+00'),
	('demo1', 'm32-13', 'c32', 429, '2026-06-05 17:27:32.274549+00'),
	('demo1', 'm7-13', 'c7', 594, '2026-06-05 17:47:37.74774+00'),
	('demo1', 'm34-13', 'c34', 614, '2026-06-05 17:47:49.409475+00'),
	('demo1', 'm14-13', 'c14', 675, '2026-06-05 19:15:49.402669+00'),
	('demo1', 'm35-13', 'c35', 406, '2026-06-05 20:02:16.709028+00'),
	('demo1', 'm28-13', 'c28', 785, '2026-06-05 20:08:30.229808+00'),
	('demo1', 'm1-13', 'c1', 1025, '2026-06-05 21:36:32.334437+00'),
	('demo2', 'm15-13', 'c15', 652, '2026-06-05 22:09:35.142351+00'),
	('demo1', 'm4-13', 'c4', 608, '2026-06-05 22:25:15.567586+00'),
	('demo1', 'm9-13', 'c9', 673, '2026-06-05 23:04:05.922759+00'),
	('demo2', 'm18-13', 'c18', 718, '2026-06-06 00:04:25.248048+00'),
	('demo1', 'm32-12', 'c32', 650, '2026-06-06 01:27:32.274549+00'),
	('demo1', 'm7-12', 'c7', 572, '2026-06-06 01:47:37.74774+00'),
	('demo1', 'm34-12', 'c34', 437, '2026-06-06 01:47:49.409475+00'),
	('demo1', 'm14-12', 'c14', 362, '2026-06-06 03:15:49.402669+00'),
	('demo1', 'm35-12', 'c35', 595, '2026-06-06 04:02:16.709028+00'),
	('demo1', 'm28-12', 'c28', 748, '2026-06-06 04:08:30.229808+00'),
	('demo1', 'm1-12', 'c1', 581, '2026-06-06 05:36:32.334437+00'),
	('demo2', 'm15-12', 'c15', 564, '2026-06-06 06:09:35.142351+00'),
	('demo1', 'm4-12', 'c4', 482, '2026-06-06 06:25:15.567586+00'),
	('demo1', 'm9-12', 'c9', 539, '2026-06-06 07:04:05.922759+00'),
	('demo2', 'm18-12', 'c18', 641, '2026-06-06 08:04:25.248048+00'),
	('demo1', 'm32-11', 'c32', 567, '2026-06-06 09:27:32.274549+00'),
	('demo1', 'm7-11', 'c7', 474, '2026-06-06 09:47:37.74774+00'),
	('demo1', 'm34-11', 'c34', 562, '2026-06-06 09:47:49.409475+00'),
	('demo1', 'm14-11', 'c14', 530, '2026-06-06 11:15:49.402669+00'),
	('demo1', 'm35-11', 'c35', 491, '2026-06-06 12:02:16.709028+00'),
	('demo1', 'm28-11', 'c28', 754, '2026-06-06 12:08:30.229808+00'),
	('demo1', 'm1-11', 'c1', 1138, '2026-06-06 13:36:32.334437+00'),
	('demo2', 'm15-11', 'c15', 774, '2026-06-06 14:09:35.142351+00'),
	('demo1', 'm4-11', 'c4', 774, '2026-06-06 14:25:15.567586+00'),
	('demo1', 'm9-11', 'c9', 604, '2026-06-06 15:04:05.922759+00'),
	('demo2', 'm18-11', 'c18', 386, '2026-06-06 16:04:25.248048+00'),
	('demo1', 'm32-10', 'c32', 498, '2026-06-06 17:27:32.274549+00'),
	('demo1', 'm7-10', 'c7', 942, '2026-06-06 17:47:37.74774+00'),
	('demo1', 'm34-10', 'c34', 670, '2026-06-06 17:47:49.409475+00'),
	('demo1', 'm14-10', 'c14', 514, '2026-06-06 19:15:49.402669+00'),
	('demo1', 'm35-10', 'c35', 562, '2026-06-06 20:02:16.709028+00'),
	('demo1', 'm28-10', 'c28', 895, '2026-06-06 20:08:30.229808+00'),
	('demo1', 'm1-10', 'c1', 1094, '2026-06-06 21:36:32.334437+00'),
	('demo2', 'm15-10', 'c15', 516, '2026-06-06 22:09:35.142351+00'),
	('demo1', 'm4-10', 'c4', 455, '2026-06-06 22:25:15.567586+00'),
	('demo1', 'm9-10', 'c9', 648, '2026-06-06 23:04:05.922759+00'),
	('demo2', 'm18-10', 'c18', 675, '2026-06-07 00:04:25.248048+00'),
	('demo1', 'm32-9', 'c32', 649, '2026-06-07 01:27:32.274549+00'),
	('demo1', 'm7-9', 'c7', 711, '2026-06-07 01:47:37.74774+00'),
	('demo1', 'm34-9', 'c34', 600, '2026-06-07 01:47:49.409475+00'),
	('demo1', 'm14-9', 'c14', 364, '2026-06-07 03:15:49.402669+00'),
	('demo1', 'm35-9', 'c35', 536, '2026-06-07 04:02:16.709028+00'),
	('demo1', 'm28-9', 'c28', 752, '2026-06-07 04:08:30.229808+00'),
	('demo1', 'm1-9', 'c1', 567, '2026-06-07 05:36:32.334437+00'),
	('demo2', 'm15-9', 'c15', 667, '2026-06-07 06:09:35.142351+00'),
	('demo1', 'm4-9', 'c4', 577, '2026-06-07 06:25:15.567586+00'),
	('demo1', 'm9-9', 'c9', 515, '2026-06-07 07:04:05.922759+00'),
	('demo2', 'm18-9', 'c18', 382, '2026-06-07 08:04:25.248048+00'),
	('demo1', 'm32-8', 'c32', 767, '2026-06-07 09:27:32.274549+00'),
	('demo1', 'm7-8', 'c7', 719, '2026-06-07 09:47:37.74774+00'),
	('demo1', 'm34-8', 'c34', 385, '2026-06-07 09:47:49.409475+00'),
	('demo1', 'm14-8', 'c14', 609, '2026-06-07 11:15:49.402669+00'),
	('demo1', 'm35-8', 'c35', 583, '2026-06-07 12:02:16.709028+00'),
	('demo1', 'm28-8', 'c28', 586, '2026-06-07 12:08:30.229808+00'),
	('demo1', 'm1-8', 'c1', 795, '2026-06-07 13:36:32.334437+00'),
	('demo2', 'm15-8', 'c15', 505, '2026-06-07 14:09:35.142351+00'),
	('demo1', 'm4-8', 'c4', 677, '2026-06-07 14:25:15.567586+00'),
	('demo1', 'm9-8', 'c9', 392, '2026-06-07 15:04:05.922759+00'),
	('demo2', 'm18-8', 'c18', 454, '2026-06-07 16:04:25.248048+00'),
	('demo1', 'm32-7', 'c32', 535, '2026-06-07 17:27:32.274549+00'),
	('demo1', 'm7-7', 'c7', 549, '2026-06-07 17:47:37.74774+00'),
	('demo1', 'm34-7', 'c34', 703, '2026-06-07 17:47:49.409475+00'),
	('demo1', 'm14-7', 'c14', 479, '2026-06-07 19:15:49.402669+00'),
	('demo1', 'm35-7', 'c35', 670, '2026-06-07 20:02:16.709028+00'),
	('demo1', 'm28-7', 'c28', 829, '2026-06-07 20:08:30.229808+00'),
	('demo1', 'm1-7', 'c1', 876, '2026-06-07 21:36:32.334437+00'),
	('demo2', 'm15-7', 'c15', 560, '2026-06-07 22:09:35.142351+00'),
	('demo1', 'm9-7', 'c9', 520, '2026-06-07 23:04:05.922759+00'),
	('demo2', 'm18-7', 'c18', 632, '2026-06-08 00:04:25.248048+00'),
	('demo1', 'm32-6', 'c32', 432, '2026-06-08 01:27:32.274549+00'),
	('demo1', 'm7-6', 'c7', 517, '2026-06-08 01:47:37.74774+00'),
	('demo1', 'm34-6', 'c34', 676, '2026-06-08 01:47:49.409475+00'),
	('demo1', 'm14-6', 'c14', 379, '2026-06-08 03:15:49.402669+00'),
	('demo1', 'm35-6', 'c35', 532, '2026-06-08 04:02:16.709028+00'),
	('demo1', 'm28-6', 'c28', 740, '2026-06-08 04:08:30.229808+00'),
	('demo1', 'm1-6', 'c1', 816, '2026-06-08 05:36:32.334437+00'),
	('demo2', 'm15-6', 'c15', 731, '2026-06-08 06:09:35.142351+00'),
	('demo1', 'm9-6', 'c9', 762, '2026-06-08 07:04:05.922759+00'),
	('demo2', 'm18-6', 'c18', 447, '2026-06-08 08:04:25.248048+00'),
	('demo1', 'm32-5', 'c32', 493, '2026-06-08 09:27:32.274549+00'),
	('demo1', 'm7-5', 'c7', 902, '2026-06-08 09:47:37.74774+00'),
	('demo1', 'm34-5', 'c34', 492, '2026-06-08 09:47:49.409475+00'),
	('demo1', 'm14-5', 'c14', 634, '2026-06-08 11:15:49.402669+00'),
	('demo1', 'm35-5', 'c35', 630, '2026-06-08 12:02:16.709028+00'),
	('demo1', 'm28-5', 'c28', 694, '2026-06-08 12:08:30.229808+00'),
	('demo1', 'm1-5', 'c1', 1091, '2026-06-08 13:36:32.334437+00'),
	('demo2', 'm15-5', 'c15', 476, '2026-06-08 14:09:35.142351+00'),
	('demo1', 'm9-5', 'c9', 736, '2026-06-08 15:04:05.922759+00'),
	('demo2', 'm18-5', 'c18', 472, '2026-06-08 16:04:25.248048+00'),
	('demo1', 'm32-4', 'c32', 724, '2026-06-08 17:27:32.274549+00'),
	('demo1', 'm7-4', 'c7', 669, '2026-06-08 17:47:37.74774+00'),
	('demo1', 'm34-4', 'c34', 608, '2026-06-08 17:47:49.409475+00'),
	('demo1', 'm14-4', 'c14', 469, '2026-06-08 19:15:49.402669+00'),
	('demo1', 'm35-4', 'c35', 375, '2026-06-08 20:02:16.709028+00'),
	('demo1', 'm28-4', 'c28', 569, '2026-06-08 20:08:30.229808+00'),
	('demo1', 'm1-4', 'c1', 1079, '2026-06-08 21:36:32.334437+00'),
	('demo2', 'm15-4', 'c15', 736, '2026-06-08 22:09:35.142351+00'),
	('demo1', 'm9-4', 'c9', 741, '2026-06-08 23:04:05.922759+00'),
	('demo2', 'm18-4', 'c18', 612, '2026-06-09 00:04:25.248048+00'),
	('demo1', 'm32-3', 'c32', 812, '2026-06-09 01:27:32.274549+00'),
	('demo1', 'm7-3', 'c7', 856, '2026-06-09 01:47:37.74774+00'),
	('demo1', 'm34-3', 'c34', 417, '2026-06-09 01:47:49.409475+00'),
	('demo1', 'm14-3', 'c14', 643, '2026-06-09 03:15:49.402669+00'),
	('demo1', 'm28-3', 'c28', 875, '2026-06-09 04:08:30.229808+00'),
	('demo1', 'm1-3', 'c1', 1065, '2026-06-09 05:36:32.334437+00'),
	('demo2', 'm15-3', 'c15', 632, '2026-06-09 06:09:35.142351+00'),
	('demo1', 'm9-3', 'c9', 593, '2026-06-09 07:04:05.922759+00'),
	('demo2', 'm18-3', 'c18', 490, '2026-06-09 08:04:25.248048+00'),
	('demo1', 'm32-2', 'c32', 512, '2026-06-09 09:27:32.274549+00'),
	('demo1', 'm7-2', 'c7', 748, '2026-06-09 09:47:37.74774+00'),
	('demo1', 'm34-2', 'c34', 765, '2026-06-09 09:47:49.409475+00'),
	('demo1', 'm14-2', 'c14', 530, '2026-06-09 11:15:49.402669+00'),
	('demo1', 'm28-2', 'c28', 803, '2026-06-09 12:08:30.229808+00'),
	('demo1', 'm1-2', 'c1', 615, '2026-06-09 13:36:32.334437+00'),
	('demo2', 'm15-2', 'c15', 817, '2026-06-09 14:09:35.142351+00'),
	('demo1', 'm9-2', 'c9', 554, '2026-06-09 15:04:05.922759+00'),
	('demo1', 'm32-1', 'c32', 766, '2026-06-09 17:27:32.274549+00'),
	('demo1', 'm7-1', 'c7', 886, '2026-06-09 17:47:37.74774+00'),
	('demo1', 'm34-1', 'c34', 690, '2026-06-09 17:47:49.409475+00'),
	('demo1', 'm14-1', 'c14', 636, '2026-06-09 19:15:49.402669+00'),
	('demo1', 'm28-1', 'c28', 558, '2026-06-09 20:08:30.229808+00'),
	('demo1', 'm1-1', 'c1', 647, '2026-06-09 21:36:32.334437+00'),
	('demo2', 'm15-1', 'c15', 609, '2026-06-09 22:09:35.142351+00'),
	('demo1', 'm9-1', 'c9', 643, '2026-06-09 23:04:05.922759+00'),
	('demo1', 'm32-0', 'c32', 595, '2026-06-10 01:27:32.274549+00'),
	('demo1', 'm34-0', 'c34', 472, '2026-06-10 01:47:49.409475+00'),
	('demo1', 'm14-0', 'c14', 532, '2026-06-10 03:15:49.402669+00'),
	('demo2', 'm15-0', 'c15', 473, '2026-06-10 06:09:35.142351+00'),
	('demo1', 'm9-0', 'c9', 606, '2026-06-10 07:04:05.922759+00'),
	('s1', 'row3', 'moved', 900, '2026-03-22 09:00:00+00'),
	('s1', 'row6', 'moved', 3000, '2026-06-09 09:00:00+00'),
	('s2', 'row10', 'moved', 900, '2026-03-22 09:00:00+00'),
	('s2', 'row13', 'moved', 3000, '2026-06-09 09:00:00+00');

INSERT INTO spotter_source.programs VALUES
	('demo1', 'train35-1', 'c35', 'TRAINING', 'ARCHIVED', false, NULL, 4, 90, 'WEEK', NULL, '2026-03-12 03:20:46.821159+00'),
	('demo2', 'train29-1', 'c29', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-03-12 06:12:46.563535+00'),
	('demo1', 'train7-1', 'c7', 'TRAINING', 'ARCHIVED', false, NULL, 5, NULL, NULL, NULL, '2026-03-13 15:55:59.20608+00'),
	('demo2', 'train21-1', 'c21', 'TRAINING', 'ARCHIVED', false, NULL, 2, 20, 'WORKOUT', NULL, '2026-03-18 11:04:48.568515+00'),
	('demo2', 'train13-1', 'c13', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-03-18 20:02:14.799403+00'),
	('demo1', 'train31-1', 'c31', 'TRAINING', 'ARCHIVED', false, NULL, 4, 20, 'WORKOUT', NULL, '2026-03-23 01:16:18.743139+00'),
	('demo1', 'train25-1', 'c25', 'TRAINING', 'ARCHIVED', false, NULL, 3, 90, 'WEEK', NULL, '2026-03-23 03:38:00.010808+00'),
	('demo1', 'train23-1', 'c23', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-03-24 10:39:36.534551+00'),
	('demo2', 'train3-1', 'c3', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-03-29 00:00:22.364795+00'),
	('demo1', 'train19-1', 'c19', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-03-30 22:46:51.550659+00'),
	('demo1', 'train17-1', 'c17', 'TRAINING', 'ARCHIVED', false, NULL, 4, NULL, NULL, NULL, '2026-04-05 07:16:09.372278+00'),
	('demo1', 'train9-1', 'c9', 'TRAINING', 'ARCHIVED', false, NULL, 3, NULL, NULL, NULL, '2026-04-05 21:21:20.487442+00'),
	('demo2', 'train33-1', 'c33', 'TRAINING', 'ARCHIVED', false, NULL, 5, NULL, NULL, NULL, '2026-04-06 04:03:12.27764+00'),
	('demo1', 'train27-1', 'c27', 'TRAINING', 'ARCHIVED', false, NULL, 4, NULL, NULL, NULL, '2026-04-06 18:47:52.014436+00'),
	('demo1', 'train11-1', 'c11', 'TRAINING', 'ARCHIVED', false, NULL, 2, 20, 'WORKOUT', NULL, '2026-04-07 07:37:39.880587+00'),
	('demo1', 'train5-1', 'c5', 'TRAINING', 'ARCHIVED', false, NULL, 5, 90, 'WEEK', NULL, '2026-04-08 09:27:32.903044+00'),
	('demo1', 'diet20', 'c20', 'NUTRITION', 'ACTIVE', false, '{1500,1500,1500,1500,1500,1500,1800}', NULL, NULL, NULL, NULL, '2026-05-10 11:51:45.052519+00'),
	('demo1', 'train35-0', 'c35', 'TRAINING', 'ACTIVE', false, NULL, 4, 90, 'WEEK', NULL, '2026-05-11 03:20:46.821159+00'),
	('demo2', 'diet15', 'c15', 'NUTRITION', 'ACTIVE', false, '{2000}', NULL, NULL, NULL, NULL, '2026-05-11 04:53:42.702467+00'),
	('demo2', 'train29-0', 'c29', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-11 06:12:46.563535+00'),
	('demo1', 'train28-0', 'c28', 'TRAINING', 'ACTIVE', false, NULL, 5, NULL, NULL, NULL, '2026-05-11 09:36:16.680771+00'),
	('demo1', 'train32-0', 'c32', 'TRAINING', 'ACTIVE', false, NULL, 2, NULL, NULL, NULL, '2026-05-11 17:42:27.199515+00'),
	('demo1', 'train7-0', 'c7', 'TRAINING', 'ACTIVE', false, NULL, 5, NULL, NULL, NULL, '2026-05-12 15:55:59.20608+00'),
	('demo1', 'train26-0', 'c26', 'TRAINING', 'ACTIVE', false, NULL, 3, 20, 'WORKOUT', NULL, '2026-05-13 02:17:19.837101+00'),
	('demo1', 'diet9', 'c9', 'NUTRITION', 'ACTIVE', false, '{1700}', NULL, NULL, NULL, NULL, '2026-05-13 14:05:02.44766+00'),
	('demo2', 'diet21', 'c21', 'NUTRITION', 'ACTIVE', false, '{2100}', NULL, NULL, NULL, NULL, '2026-05-15 10:26:57.248231+00'),
	('demo2', 'diet18', 'c18', 'NUTRITION', 'ACTIVE', true, '{1600}', NULL, NULL, NULL, NULL, '2026-05-16 03:22:39.615+00'),
	('demo1', 'train30-0', 'c30', 'TRAINING', 'ACTIVE', false, NULL, 5, 90, 'WEEK', '{"A": 40, "B": 30}', '2026-05-16 06:51:39.763513+00'),
	('demo1', 'train20-0', 'c20', 'TRAINING', 'ACTIVE', false, NULL, 2, 90, 'WEEK', '{"A": 40, "B": 30}', '2026-05-16 10:33:50.26244+00'),
	('demo1', 'diet35', 'c35', 'NUTRITION', 'ACTIVE', false, '{1500}', NULL, NULL, NULL, NULL, '2026-05-16 17:16:53.029835+00'),
	('demo1', 'diet24', 'c24', 'NUTRITION', 'ACTIVE', false, '{2000,2000,2000,2000,2000,2000,2300}', NULL, NULL, NULL, NULL, '2026-05-16 18:18:04.003614+00'),
	('demo2', 'train21-0', 'c21', 'TRAINING', 'ACTIVE', false, NULL, 2, 20, 'WORKOUT', NULL, '2026-05-17 11:04:48.568515+00'),
	('demo1', 'train10-0', 'c10', 'TRAINING', 'ACTIVE', false, NULL, 5, 90, 'WEEK', '{"A": 40, "B": 30}', '2026-05-17 19:13:39.026685+00'),
	('demo2', 'train13-0', 'c13', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-17 20:02:14.799403+00'),
	('demo1', 'diet4', 'c4', 'NUTRITION', 'ACTIVE', false, '{2000,2000,2000,2000,2000,2000,2300}', NULL, NULL, NULL, NULL, '2026-05-19 18:45:21.602714+00'),
	('demo1', 'diet14', 'c14', 'NUTRITION', 'ACTIVE', false, '{1600}', NULL, NULL, NULL, NULL, '2026-05-20 21:26:15.24085+00'),
	('demo1', 'train31-0', 'c31', 'TRAINING', 'ACTIVE', false, NULL, 4, 20, 'WORKOUT', NULL, '2026-05-22 01:16:18.743139+00'),
	('demo1', 'train25-0', 'c25', 'TRAINING', 'ACTIVE', false, NULL, 3, 90, 'WEEK', NULL, '2026-05-22 03:38:00.010808+00'),
	('demo1', 'diet34', 'c34', 'NUTRITION', 'ACTIVE', false, '{1700}', NULL, NULL, NULL, NULL, '2026-05-22 16:36:00.33463+00'),
	('demo1', 'train14-0', 'c14', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-22 17:08:50.676717+00'),
	('demo1', 'train23-0', 'c23', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-23 10:39:36.534551+00'),
	('demo1', 'train12-0', 'c12', 'TRAINING', 'ACTIVE', false, NULL, 2, NULL, NULL, NULL, '2026-05-23 14:50:53.533199+00'),
	('demo2', 'train2-0', 'c2', 'TRAINING', 'ACTIVE', false, NULL, 5, NULL, NULL, NULL, '2026-05-26 23:12:56.237324+00'),
	('demo2', 'train3-0', 'c3', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-28 00:00:22.364795+00'),
	('demo1', 'diet28', 'c28', 'NUTRITION', 'ACTIVE', false, '{2000,2000,2000,2000,2000,2000,2300}', NULL, NULL, NULL, NULL, '2026-05-28 06:35:08.032342+00'),
	('demo1', 'train19-0', 'c19', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-29 22:46:51.550659+00'),
	('demo2', 'train18-0', 'c18', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-05-30 16:56:17.705061+00'),
	('demo1', 'train6-0', 'c6', 'TRAINING', 'ACTIVE', false, NULL, 4, 20, 'WORKOUT', NULL, '2026-05-30 21:13:09.466971+00'),
	('demo1', 'train8-0', 'c8', 'TRAINING', 'ACTIVE', false, NULL, 2, NULL, NULL, NULL, '2026-05-30 23:10:24.042857+00'),
	('demo1', 'train34-0', 'c34', 'TRAINING', 'ACTIVE', false, NULL, 5, NULL, NULL, NULL, '2026-06-02 14:56:20.986905+00'),
	('demo1', 'train36-0', 'c36', 'TRAINING', 'ACTIVE', false, NULL, 5, 20, 'WORKOUT', NULL, '2026-06-03 11:29:13.258377+00'),
	('demo1', 'train17-0', 'c17', 'TRAINING', 'ACTIVE', false, NULL, 4, NULL, NULL, NULL, '2026-06-04 07:16:09.372278+00'),
	('demo1', 'train9-0', 'c9', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-06-04 21:21:20.487442+00'),
	('demo2', 'train33-0', 'c33', 'TRAINING', 'ACTIVE', false, NULL, 5, NULL, NULL, NULL, '2026-06-05 04:03:12.27764+00'),
	('demo1', 'train27-0', 'c27', 'TRAINING', 'ACTIVE', false, NULL, 4, NULL, NULL, NULL, '2026-06-05 18:47:52.014436+00'),
	('demo1', 'train11-0', 'c11', 'TRAINING', 'ACTIVE', false, NULL, 2, 20, 'WORKOUT', NULL, '2026-06-06 07:37:39.880587+00'),
	('demo1', 'train5-0', 'c5', 'TRAINING', 'ACTIVE', false, NULL, 5, 90, 'WEEK', NULL, '2026-06-07 09:27:32.903044+00'),
	('demo1', 'train4-0', 'c4', 'TRAINING', 'ACTIVE', false, NULL, 2, NULL, NULL, NULL, '2026-06-07 15:55:05.266401+00'),
	('demo1', 'diet7', 'c7', 'NUTRITION', 'ACTIVE', false, '{2100}', NULL, NULL, NULL, NULL, '2026-06-08 07:01:36.405223+00'),
	('demo1', 'train24-0', 'c24', 'TRAINING', 'ACTIVE', false, NULL, 4, NULL, NULL, NULL, '2026-06-08 18:39:01.224235+00'),
	('demo1', 'train16-0', 'c16', 'TRAINING', 'ACTIVE', false, NULL, 3, 20, 'WORKOUT', NULL, '2026-06-09 01:11:28.861147+00'),
	('demo1', 'diet1', 'c1', 'NUTRITION', 'ACTIVE', false, '{2600}', NULL, NULL, NULL, NULL, '2026-06-09 05:14:09.802077+00'),
	('demo1', 'diet32', 'c32', 'NUTRITION', 'ACTIVE', false, '{1900,1900,1900,1900,1900,1900,2200}', NULL, NULL, NULL, NULL, '2026-06-10 01:45:16.34859+00'),
	('s1', 'row0', 'moved', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-02-10 09:00:00+00'),
	('s1', 'row5', 'moved', 'NUTRITION', 'ACTIVE', false, '{2000}', NULL, NULL, NULL, NULL, '2026-02-10 09:00:00+00'),
	('s2', 'row7', 'moved', 'TRAINING', 'ACTIVE', false, NULL, 3, NULL, NULL, NULL, '2026-02-10 09:00:00+00'),
	('s2', 'row12', 'moved', 'NUTRITION', 'ACTIVE', false, '{2000}', NULL, NULL, NULL, NULL, '2026-02-10 09:00:00+00');

INSERT INTO spotter_source.studios VALUES
	('demo1', 'Studio 1', 'Europe/London', 'en', NULL),
	('demo2', 'סטודיו 2', 'Asia/Jerusalem', 'he', NULL),
	('s1', 'Studio', 'Asia/Jerusalem', 'en', NULL),
	('s2', 'Studio', 'America/New_York', 'he', NULL);

INSERT INTO spotter_source.subscriptions VALUES
	('demo1', 'sub1-1', 'c1', 'plan3', 'ENDED', '2025-06-22 12:09:09.744272+00', '2025-12-19 12:09:09.744272+00', '2025-06-22 12:09:09.744272+00'),
	('demo2', 'sub22-1', 'c22', 'plan3', 'ENDED', '2025-06-29 04:36:13.51284+00', '2025-12-26 04:36:13.51284+00', '2025-06-29 04:36:13.51284+00'),
	('demo1', 'sub14-1', 'c14', 'plan1', 'ENDED', '2025-07-14 06:34:48.926268+00', '2026-01-10 06:34:48.926268+00', '2025-07-14 06:34:48.926268+00'),
	('demo1', 'sub34-1', 'c34', 'plan3', 'ENDED', '2025-08-09 07:09:28.250012+00', '2026-02-05 07:09:28.250012+00', '2025-08-09 07:09:28.250012+00'),
	('demo2', 'sub21-1', 'c21', 'plan2', 'ENDED', '2025-08-16 01:52:15.462642+00', '2026-02-12 01:52:15.462642+00', '2025-08-16 01:52:15.462642+00'),
	('demo2', 'sub13-1', 'c13', 'plan3', 'ENDED', '2025-08-25 19:52:19.1348+00', '2026-02-21 19:52:19.1348+00', '2025-08-25 19:52:19.1348+00'),
	('demo2', 'sub33-1', 'c33', 'plan2', 'ENDED', '2025-09-01 20:08:24.82918+00', '2026-02-28 20:08:24.82918+00', '2025-09-01 20:08:24.82918+00'),
	('demo2', 'sub18-1', 'c18', 'plan2', 'ENDED', '2025-09-08 17:41:40.288081+00', '2026-03-07 17:41:40.288081+00', '2025-09-08 17:41:40.288081+00'),
	('demo1', 'sub10-1', 'c10', 'plan3', 'ENDED', '2025-09-26 23:20:40.295076+00', '2026-03-25 23:20:40.295076+00', '2025-09-26 23:20:40.295076+00'),
	('demo1', 'sub28-1', 'c28', 'plan3', 'ENDED', '2025-09-27 16:27:01.875358+00', '2026-03-26 16:27:01.875358+00', '2025-09-27 16:27:01.875358+00'),
	('demo1', 'sub8-1', 'c8', 'plan1', 'ENDED', '2025-10-29 08:30:26.307428+00', '2026-04-27 08:30:26.307428+00', '2025-10-29 08:30:26.307428+00'),
	('demo1', 'sub30-1', 'c30', 'plan2', 'ENDED', '2025-10-30 16:43:21.716995+00', '2026-04-28 16:43:21.716995+00', '2025-10-30 16:43:21.716995+00'),
	('demo1', 'sub19-1', 'c19', 'plan3', 'ENDED', '2025-11-03 22:38:24.658699+00', '2026-05-02 22:38:24.658699+00', '2025-11-03 22:38:24.658699+00'),
	('demo2', 'sub29-1', 'c29', 'plan1', 'ENDED', '2025-11-19 01:43:37.419183+00', '2026-05-18 01:43:37.419183+00', '2025-11-19 01:43:37.419183+00'),
	('demo1', 'sub31-1', 'c31', 'plan3', 'ENDED', '2025-11-28 00:57:34.548955+00', '2026-05-27 00:57:34.548955+00', '2025-11-28 00:57:34.548955+00'),
	('demo1', 'sub25-1', 'c25', 'plan3', 'ENDED', '2025-11-28 06:46:10.761394+00', '2026-05-27 06:46:10.761394+00', '2025-11-28 06:46:10.761394+00'),
	('demo1', 'sub32-0', 'c32', 'plan3', 'ACTIVE', '2025-12-13 23:13:04.171057+00', NULL, '2025-12-13 23:13:04.171057+00'),
	('demo1', 'sub4-0', 'c4', 'plan2', 'ACTIVE', '2025-12-19 04:17:03.727727+00', '2026-06-17 04:17:03.727727+00', '2025-12-19 04:17:03.727727+00'),
	('demo1', 'sub5-0', 'c5', 'plan3', 'ACTIVE', '2025-12-19 08:56:12.37798+00', '2026-06-17 08:56:12.37798+00', '2025-12-19 08:56:12.37798+00'),
	('demo1', 'sub1-0', 'c1', 'plan2', 'ACTIVE', '2025-12-19 12:09:09.744272+00', NULL, '2025-12-19 12:09:09.744272+00'),
	('demo1', 'sub7-0', 'c7', 'plan2', 'ACTIVE', '2025-12-20 16:42:16.073899+00', '2026-06-18 16:42:16.073899+00', '2025-12-20 16:42:16.073899+00'),
	('demo2', 'sub22-0', 'c22', 'plan2', 'ACTIVE', '2025-12-26 04:36:13.51284+00', '2026-06-24 04:36:13.51284+00', '2025-12-26 04:36:13.51284+00'),
	('demo1', 'sub14-0', 'c14', 'plan3', 'ACTIVE', '2026-01-10 06:34:48.926268+00', NULL, '2026-01-10 06:34:48.926268+00'),
	('demo1', 'sub12-0', 'c12', 'plan1', 'ACTIVE', '2026-01-10 12:31:43.545177+00', '2026-07-09 12:31:43.545177+00', '2026-01-10 12:31:43.545177+00'),
	('demo1', 'sub26-0', 'c26', 'plan3', 'ACTIVE', '2026-01-12 17:12:30.646877+00', NULL, '2026-01-12 17:12:30.646877+00'),
	('demo1', 'sub24-0', 'c24', 'plan1', 'ACTIVE', '2026-01-21 14:29:35.42603+00', NULL, '2026-01-21 14:29:35.42603+00'),
	('demo2', 'sub2-0', 'c2', 'plan3', 'ACTIVE', '2026-01-22 05:29:22.430727+00', NULL, '2026-01-22 05:29:22.430727+00'),
	('demo1', 'sub36-0', 'c36', 'plan1', 'ACTIVE', '2026-01-26 08:12:21.755998+00', '2026-07-25 08:12:21.755998+00', '2026-01-26 08:12:21.755998+00'),
	('demo1', 'sub34-0', 'c34', 'plan2', 'ACTIVE', '2026-02-05 07:09:28.250012+00', NULL, '2026-02-05 07:09:28.250012+00'),
	('demo1', 'sub6-0', 'c6', 'plan1', 'ACTIVE', '2026-02-09 00:15:24.511421+00', '2026-08-08 00:15:24.511421+00', '2026-02-09 00:15:24.511421+00'),
	('demo1', 'sub23-0', 'c23', 'plan3', 'ACTIVE', '2026-02-10 13:12:27.244334+00', '2026-08-09 13:12:27.244334+00', '2026-02-10 13:12:27.244334+00'),
	('demo2', 'sub21-0', 'c21', 'plan1', 'ACTIVE', '2026-02-12 01:52:15.462642+00', NULL, '2026-02-12 01:52:15.462642+00'),
	('demo2', 'sub13-0', 'c13', 'plan2', 'ACTIVE', '2026-02-21 19:52:19.1348+00', '2026-08-20 19:52:19.1348+00', '2026-02-21 19:52:19.1348+00'),
	('demo2', 'sub33-0', 'c33', 'plan1', 'ACTIVE', '2026-02-28 20:08:24.82918+00', NULL, '2026-02-28 20:08:24.82918+00'),
	('demo2', 'sub18-0', 'c18', 'plan1', 'ACTIVE', '2026-03-07 17:41:40.288081+00', '2026-09-03 17:41:40.288081+00', '2026-03-07 17:41:40.288081+00'),
	('demo2', 'sub3-0', 'c3', 'plan1', 'ACTIVE', '2026-03-08 20:07:38.815992+00', '2026-09-04 20:07:38.815992+00', '2026-03-08 20:07:38.815992+00'),
	('demo1', 'sub10-0', 'c10', 'plan2', 'ACTIVE', '2026-03-25 23:20:40.295076+00', '2026-09-21 23:20:40.295076+00', '2026-03-25 23:20:40.295076+00'),
	('demo1', 'sub28-0', 'c28', 'plan2', 'ACTIVE', '2026-03-26 16:27:01.875358+00', '2026-09-22 16:27:01.875358+00', '2026-03-26 16:27:01.875358+00'),
	('demo1', 'sub20-0', 'c20', 'plan3', 'ACTIVE', '2026-04-10 19:26:59.088972+00', '2026-10-07 19:26:59.088972+00', '2026-04-10 19:26:59.088972+00'),
	('demo1', 'sub9-0', 'c9', 'plan1', 'ACTIVE', '2026-04-14 03:43:05.473323+00', '2026-10-11 03:43:05.473323+00', '2026-04-14 03:43:05.473323+00'),
	('demo1', 'sub35-0', 'c35', 'plan3', 'ACTIVE', '2026-04-14 14:08:13.026066+00', '2026-10-11 14:08:13.026066+00', '2026-04-14 14:08:13.026066+00'),
	('demo1', 'sub8-0', 'c8', 'plan3', 'ACTIVE', '2026-04-27 08:30:26.307428+00', '2026-10-24 08:30:26.307428+00', '2026-04-27 08:30:26.307428+00'),
	('demo1', 'sub30-0', 'c30', 'plan1', 'ACTIVE', '2026-04-28 16:43:21.716995+00', '2026-10-25 16:43:21.716995+00', '2026-04-28 16:43:21.716995+00'),
	('demo1', 'sub19-0', 'c19', 'plan2', 'ACTIVE', '2026-05-02 22:38:24.658699+00', '2026-10-29 22:38:24.658699+00', '2026-05-02 22:38:24.658699+00'),
	('demo1', 'sub27-0', 'c27', 'plan1', 'ACTIVE', '2026-05-15 06:24:23.822436+00', NULL, '2026-05-15 06:24:23.822436+00'),
	('demo2', 'sub29-0', 'c29', 'plan3', 'ACTIVE', '2026-05-18 01:43:37.419183+00', '2026-11-14 01:43:37.419183+00', '2026-05-18 01:43:37.419183+00'),
	('demo2', 'sub15-0', 'c15', 'plan1', 'ACTIVE', '2026-05-22 00:30:01.784635+00', '2026-11-18 00:30:01.784635+00', '2026-05-22 00:30:01.784635+00'),
	('demo1', 'sub16-0', 'c16', 'plan2', 'ACTIVE', '2026-05-26 11:04:07.539568+00', '2026-11-22 11:04:07.539568+00', '2026-05-26 11:04:07.539568+00'),
	('demo1', 'sub31-0', 'c31', 'plan2', 'ACTIVE', '2026-05-27 00:57:34.548955+00', NULL, '2026-05-27 00:57:34.548955+00'),
	('demo1', 'sub25-0', 'c25', 'plan2', 'ACTIVE', '2026-05-27 06:46:10.761395+00', '2026-11-23 06:46:10.761395+00', '2026-05-27 06:46:10.761395+00'),
	('demo1', 'sub11-0', 'c11', 'plan3', 'ACTIVE', '2026-05-29 14:37:01.509147+00', '2026-11-25 14:37:01.509147+00', '2026-05-29 14:37:01.509147+00'),
	('demo1', 'sub17-0', 'c17', 'plan3', 'ACTIVE', '2026-05-29 14:54:58.027146+00', NULL, '2026-05-29 14:54:58.027146+00'),
	('s1', 'row1', 'moved', 'p1', 'ACTIVE', '2026-03-02 09:00:00+00', '2026-06-13 09:00:00+00', '2026-03-02 09:00:00+00'),
	('s2', 'row8', 'moved', 'p1', 'ACTIVE', '2026-03-02 09:00:00+00', '2026-06-13 09:00:00+00', '2026-03-02 09:00:00+00'),
	('s1', 'c1-17', 'c1', 'p1', 'ACTIVE', '2026-05-24 09:00:00+00', NULL, '2026-05-24 09:00:00+00'),
	('s2', 'c1-17', 'c1', 'p1', 'ACTIVE', '2026-05-24 09:00:00+00', NULL, '2026-05-24 09:00:00+00'),
	('s1', 'c2-3', 'c2', 'p1', 'ACTIVE', '2026-06-07 09:00:00+00', NULL, '2026-06-07 09:00:00+00'),
	('s2', 'c2-3', 'c2', 'p1', 'ACTIVE', '2026-06-07 09:00:00+00', NULL, '2026-06-07 09:00:00+00'),
	('s1', 'c:3-0', 'c:3', 'p1', 'ACTIVE', '2026-06-10 09:00:00+00', NULL, '2026-06-10 09:00:00+00'),
	('s2', 'c:3-0', 'c:3', 'p1', 'ACTIVE', '2026-06-10 09:00:00+00', NULL, '2026-06-10 09:00:00+00');

INSERT INTO spotter_source.technique_videos VALUES
	('demo2', 'video2', 'c2', 'REVIEWED', 'https://videos.example/2', 'exercise2', 'Bench press', '2026-06-10 04:42:57.604717+00'),
	('demo1', 'video24', 'c24', 'REVIEWED', 'https://videos.example/24', 'exercise0', 'Squat', '2026-05-31 11:13:21.171005+00'),
	('demo2', 'video29', 'c29', 'REVIEWED', 'https://videos.example/29', 'exercise2', 'Bench press', '2026-06-09 10:14:11.160537+00'),
	('demo2', 'video33', 'c33', 'REVIEWED', 'https://videos.example/33', 'exercise0', 'Squat', '2026-06-10 00:57:27.047675+00'),
	('s1', 'row4', 'moved', 'PENDING', 'https://videos.example/1', NULL, NULL, '2026-05-19 09:00:00+00'),
	('s2', 'row11', 'moved', 'PENDING', 'https://videos.example/1', NULL, NULL, '2026-05-19 09:00:00+00');

INSERT INTO spotter_source.workout_logs VALUES
	('demo1', 'w7-9', 'c7', 'A', '2026-05-31 10:30:23.16986+00'),
	('demo1', 'w26-9', 'c26', 'A', '2026-05-31 13:05:22.425073+00'),
	('demo2', 'w29-9', 'c29', 'A', '2026-05-31 13:35:48.496842+00'),
	('demo1', 'w12-9', 'c12', 'A', '2026-05-31 15:31:56.18506+00'),
	('demo1', 'w35-9', 'c35', 'A', '2026-05-31 16:53:43.115435+00'),
	('demo1', 'w36-9', 'c36', 'A', '2026-05-31 19:08:54.579143+00'),
	('demo2', 'w33-9', 'c33', 'A', '2026-05-31 21:19:42.768962+00'),
	('demo2', 'w3-9', 'c3', 'A', '2026-05-31 23:31:44.914284+00'),
	('demo1', 'w19-9', 'c19', 'A', '2026-06-01 03:20:48.735452+00'),
	('demo1', 'w5-9', 'c5', 'A', '2026-06-01 04:34:58.869029+00'),
	('demo1', 'w28-9', 'c28', 'A', '2026-06-01 07:26:58.469784+00'),
	('demo1', 'w25-8', 'c25', 'C', '2026-06-01 09:28:38.67207+00'),
	('demo2', 'w2-8', 'c2', 'C', '2026-06-01 10:12:25.857015+00'),
	('demo1', 'w16-8', 'c16', 'C', '2026-06-01 10:43:55.664669+00'),
	('demo1', 'w34-8', 'c34', 'C', '2026-06-01 13:25:03.179723+00'),
	('demo2', 'w33-8', 'c33', 'C', '2026-06-01 13:41:12.099352+00'),
	('demo1', 'w9-8', 'c9', 'C', '2026-06-01 16:35:01.080483+00'),
	('demo1', 'w27-8', 'c27', 'C', '2026-06-01 16:46:14.888054+00'),
	('demo1', 'w31-8', 'c31', 'C', '2026-06-01 18:08:37.861041+00'),
	('demo1', 'w6-8', 'c6', 'C', '2026-06-01 19:07:19.145342+00'),
	('demo2', 'w18-8', 'c18', 'C', '2026-06-01 23:54:56.560809+00'),
	('demo1', 'w17-8', 'c17', 'C', '2026-06-02 01:23:51.459251+00'),
	('demo2', 'w13-8', 'c13', 'C', '2026-06-02 02:21:34.662192+00'),
	('demo1', 'w23-8', 'c23', 'C', '2026-06-02 02:56:42.089909+00'),
	('demo1', 'w34-7', 'c34', 'B', '2026-06-02 10:07:02.416002+00'),
	('demo2', 'w2-7', 'c2', 'B', '2026-06-02 10:36:44.055101+00'),
	('demo1', 'w26-7', 'c26', 'B', '2026-06-02 12:34:00.329468+00'),
	('demo1', 'w32-7', 'c32', 'B', '2026-06-02 13:08:44.522388+00'),
	('demo1', 'w28-7', 'c28', 'B', '2026-06-02 16:43:34.81618+00'),
	('demo2', 'w3-7', 'c3', 'B', '2026-06-02 17:23:08.552168+00'),
	('demo1', 'w19-7', 'c19', 'B', '2026-06-02 19:27:53.588777+00'),
	('demo1', 'w35-7', 'c35', 'B', '2026-06-02 19:54:04.062656+00'),
	('demo1', 'w11-7', 'c11', 'B', '2026-06-02 21:12:56.041576+00'),
	('demo2', 'w33-7', 'c33', 'B', '2026-06-02 21:31:35.381311+00'),
	('demo1', 'w6-7', 'c6', 'B', '2026-06-02 22:24:04.423574+00'),
	('demo1', 'w14-7', 'c14', 'B', '2026-06-02 22:33:11.002303+00'),
	('demo1', 'w5-7', 'c5', 'B', '2026-06-03 01:11:24.770402+00'),
	('demo1', 'w4-7', 'c4', 'B', '2026-06-03 01:13:46.321676+00'),
	('demo1', 'w27-7', 'c27', 'B', '2026-06-03 01:27:52.52461+00'),
	('demo1', 'w7-7', 'c7', 'B', '2026-06-03 08:57:30.773612+00'),
	('demo1', 'w28-6', 'c28', 'A', '2026-06-03 11:58:18.291841+00'),
	('demo2', 'w13-6', 'c13', 'A', '2026-06-03 12:27:52.05635+00'),
	('demo1', 'w31-6', 'c31', 'A', '2026-06-03 14:01:02.749985+00'),
	('demo1', 'w36-6', 'c36', 'A', '2026-06-03 15:48:05.020682+00'),
	('demo2', 'w29-6', 'c29', 'A', '2026-06-03 23:00:22.685346+00'),
	('demo1', 'w17-6', 'c17', 'A', '2026-06-03 23:21:05.044731+00'),
	('demo1', 'w25-6', 'c25', 'A', '2026-06-04 02:09:51.85482+00'),
	('demo2', 'w18-6', 'c18', 'A', '2026-06-04 03:21:40.978178+00'),
	('demo1', 'w34-6', 'c34', 'A', '2026-06-04 04:54:37.984741+00'),
	('demo1', 'w35-6', 'c35', 'A', '2026-06-04 05:12:32.751553+00'),
	('demo1', 'w12-6', 'c12', 'A', '2026-06-04 06:12:34.960218+00'),
	('demo1', 'w7-6', 'c7', 'A', '2026-06-04 07:16:38.289201+00'),
	('demo1', 'w27-5', 'c27', 'C', '2026-06-04 09:35:22.997135+00'),
	('demo1', 'w26-5', 'c26', 'C', '2026-06-04 12:49:54.732901+00'),
	('demo1', 'w23-5', 'c23', 'C', '2026-06-04 13:12:42.268111+00'),
	('demo1', 'w36-5', 'c36', 'C', '2026-06-04 13:20:14.299616+00'),
	('demo2', 'w33-5', 'c33', 'C', '2026-06-04 16:27:08.05573+00'),
	('demo1', 'w9-5', 'c9', 'C', '2026-06-04 17:23:15.495442+00'),
	('demo1', 'w7-5', 'c7', 'C', '2026-06-04 18:50:01.869214+00'),
	('demo2', 'w2-5', 'c2', 'C', '2026-06-04 18:52:08.674883+00'),
	('demo1', 'w19-5', 'c19', 'C', '2026-06-04 21:57:44.031422+00'),
	('demo1', 'w6-5', 'c6', 'C', '2026-06-04 23:14:15.576906+00'),
	('demo1', 'w16-5', 'c16', 'C', '2026-06-05 01:53:55.661414+00'),
	('demo1', 'w28-5', 'c28', 'C', '2026-06-05 02:33:58.148162+00'),
	('demo1', 'w5-5', 'c5', 'C', '2026-06-05 03:37:36.183136+00'),
	('demo1', 'w14-5', 'c14', 'C', '2026-06-05 05:38:56.876374+00'),
	('demo1', 'w17-4', 'c17', 'B', '2026-06-05 09:04:21.649838+00'),
	('demo2', 'w13-4', 'c13', 'B', '2026-06-05 10:18:09.891279+00'),
	('demo1', 'w5-4', 'c5', 'B', '2026-06-05 12:08:45.630623+00'),
	('demo2', 'w33-4', 'c33', 'B', '2026-06-05 12:14:42.739046+00'),
	('demo2', 'w2-4', 'c2', 'B', '2026-06-05 16:30:18.070471+00'),
	('demo2', 'w29-4', 'c29', 'B', '2026-06-05 17:36:05.434134+00'),
	('demo1', 'w36-4', 'c36', 'B', '2026-06-05 18:43:43.757645+00'),
	('demo1', 'w35-4', 'c35', 'B', '2026-06-06 05:12:38.501029+00'),
	('demo2', 'w3-4', 'c3', 'B', '2026-06-06 08:35:33.398661+00'),
	('demo1', 'w32-3', 'c32', 'A', '2026-06-06 09:27:45.070671+00'),
	('demo1', 'w7-3', 'c7', 'A', '2026-06-06 11:05:38.592464+00'),
	('demo1', 'w28-3', 'c28', 'A', '2026-06-06 12:41:47.190987+00'),
	('demo2', 'w18-3', 'c18', 'A', '2026-06-06 15:10:33.374959+00'),
	('demo2', 'w2-3', 'c2', 'A', '2026-06-06 15:45:54.333803+00'),
	('demo1', 'w11-3', 'c11', 'A', '2026-06-06 16:54:44.386557+00'),
	('demo1', 'w31-3', 'c31', 'A', '2026-06-06 18:11:54.783731+00'),
	('demo1', 'w6-3', 'c6', 'A', '2026-06-06 18:32:25.703146+00'),
	('demo1', 'w16-3', 'c16', 'A', '2026-06-06 19:29:23.968492+00'),
	('demo1', 'w34-3', 'c34', 'A', '2026-06-06 21:23:09.5264+00'),
	('demo1', 'w17-3', 'c17', 'A', '2026-06-07 03:38:23.135526+00'),
	('demo1', 'w27-3', 'c27', 'A', '2026-06-07 05:43:37.177328+00'),
	('demo1', 'w9-3', 'c9', 'A', '2026-06-07 05:50:34.821653+00'),
	('demo1', 'w4-3', 'c4', 'A', '2026-06-07 05:53:43.484963+00'),
	('demo1', 'w25-3', 'c25', 'A', '2026-06-07 06:27:25.760939+00'),
	('demo1', 'w23-3', 'c23', 'A', '2026-06-07 08:49:08.783496+00'),
	('demo2', 'w3-2', 'c3', 'C', '2026-06-07 11:32:02.327989+00'),
	('demo2', 'w29-2', 'c29', 'C', '2026-06-07 17:25:19.527358+00'),
	('demo1', 'w7-2', 'c7', 'C', '2026-06-07 19:10:01.156291+00'),
	('demo1', 'w19-2', 'c19', 'C', '2026-06-07 21:15:22.774959+00'),
	('demo1', 'w28-2', 'c28', 'C', '2026-06-08 00:08:07.587538+00'),
	('demo1', 'w35-2', 'c35', 'C', '2026-06-08 00:36:00.634348+00'),
	('demo1', 'w5-2', 'c5', 'C', '2026-06-08 01:16:47.600838+00'),
	('demo1', 'w12-2', 'c12', 'C', '2026-06-08 01:43:30.709181+00'),
	('demo2', 'w33-2', 'c33', 'C', '2026-06-08 01:52:57.065635+00'),
	('demo1', 'w36-2', 'c36', 'C', '2026-06-08 04:17:16.676681+00'),
	('demo1', 'w36-1', 'c36', 'B', '2026-06-08 11:35:29.279673+00'),
	('demo1', 'w6-1', 'c6', 'B', '2026-06-08 11:49:41.872433+00'),
	('demo1', 'w31-1', 'c31', 'B', '2026-06-08 12:03:36.906327+00'),
	('demo1', 'w17-1', 'c17', 'B', '2026-06-08 13:36:32.543274+00'),
	('demo1', 'w16-1', 'c16', 'B', '2026-06-08 14:28:44.789008+00'),
	('demo1', 'w34-1', 'c34', 'B', '2026-06-08 15:04:49.244941+00'),
	('demo1', 'w23-1', 'c23', 'B', '2026-06-08 15:23:17.426981+00'),
	('demo2', 'w2-1', 'c2', 'B', '2026-06-08 15:26:51.936861+00'),
	('demo2', 'w18-1', 'c18', 'B', '2026-06-08 16:17:40.627869+00'),
	('demo1', 'w25-1', 'c25', 'B', '2026-06-08 17:22:03.273987+00'),
	('demo2', 'w13-1', 'c13', 'B', '2026-06-08 18:55:41.09433+00'),
	('demo1', 'w9-1', 'c9', 'B', '2026-06-08 20:13:34.882618+00'),
	('demo1', 'w5-1', 'c5', 'B', '2026-06-08 21:57:05.228333+00'),
	('demo1', 'w27-1', 'c27', 'B', '2026-06-09 02:15:48.035869+00'),
	('demo2', 'w33-1', 'c33', 'B', '2026-06-09 07:14:48.88734+00'),
	('demo1', 'w19-0', 'c19', 'A', '2026-06-09 09:44:39.79838+00'),
	('demo1', 'w11-0', 'c11', 'A', '2026-06-09 09:59:56.988013+00'),
	('demo1', 'w5-0', 'c5', 'A', '2026-06-09 10:25:50.465646+00'),
	('demo2', 'w2-0', 'c2', 'A', '2026-06-09 11:55:52.500317+00'),
	('demo1', 'w34-0', 'c34', 'A', '2026-06-09 12:55:25.972223+00'),
	('demo1', 'w28-0', 'c28', 'A', '2026-06-09 13:57:02.228658+00'),
	('demo2', 'w3-0', 'c3', 'A', '2026-06-09 16:04:52.770517+00'),
	('demo1', 'w7-0', 'c7', 'A', '2026-06-09 16:55:15.254465+00'),
	('demo1', 'w6-0', 'c6', 'A', '2026-06-09 18:49:35.53888+00'),
	('demo1', 'w32-0', 'c32', 'A', '2026-06-09 21:16:00.172623+00'),
	('s1', 'row2', 'moved', NULL, '2026-03-22 09:00:00+00'),
	('s2', 'row9', 'moved', NULL, '2026-03-22 09:00:00+00');

SELECT pg_catalog.setval('spotter_private.items_id_seq', 89, true);

SELECT pg_catalog.setval('spotter_private.leases_id_seq', 26, true);

SELECT pg_catalog.setval('spotter_private.notifications_id_seq', 2, true);

SELECT pg_catalog.setval('spotter_private.outbox_place_seq', 49, true);

SELECT pg_catalog.setval('spotter_private.pending_events_id_seq', 11, true);

SELECT pg_catalog.setval('spotter_private.queue_id_seq', 33, true);

SELECT pg_catalog.setval('spotter_private.runs_id_seq', 22, true);

SELECT pg_catalog.setval('spotter_private.sweeps_id_seq', 10, true);

SELECT pg_catalog.setval('spotter_private.task_kinds_id_seq', 20, true);

SELECT pg_catalog.setval('spotter_private.task_updates_id_seq', 1, false);

SELECT pg_catalog.setval('spotter_private.triggers_id_seq', 17, true);

ALTER TABLE ONLY spotter_migrations._yoyo_log
    ADD CONSTRAINT _yoyo_log_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_migrations._yoyo_migration
    ADD CONSTRAINT _yoyo_migration_pkey PRIMARY KEY (migration_hash);

ALTER TABLE ONLY spotter_migrations._yoyo_version
    ADD CONSTRAINT _yoyo_version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY spotter_private.analyses
    ADD CONSTRAINT analyses_pkey PRIMARY KEY (folder_id, object_key);

ALTER TABLE ONLY spotter_private.apps
    ADD CONSTRAINT apps_pkey PRIMARY KEY (slug);

ALTER TABLE ONLY spotter_private.automations
    ADD CONSTRAINT automations_pkey PRIMARY KEY (studio_id, type);

ALTER TABLE ONLY spotter_private.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (studio_id, type, ordinal);

ALTER TABLE ONLY spotter_private.core_events
    ADD CONSTRAINT core_events_pkey PRIMARY KEY (identifier);

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (user_id, notification_id);

ALTER TABLE ONLY spotter_private.demo_studios
    ADD CONSTRAINT demo_studios_pkey PRIMARY KEY (studio_id);

ALTER TABLE ONLY spotter_private.email_tokens
    ADD CONSTRAINT email_tokens_pkey PRIMARY KEY (token_hash);

ALTER TABLE ONLY spotter_private.finished_tasks
    ADD CONSTRAINT finished_tasks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.flow_nodes
    ADD CONSTRAINT flow_nodes_pkey PRIMARY KEY (studio_id, flow, node);

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_pkey PRIMARY KEY (folder_id, user_id);

ALTER TABLE ONLY spotter_private.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.handled_events
    ADD CONSTRAINT handled_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (kind_id, key);

ALTER TABLE ONLY spotter_private.idempotency_keys
    ADD CONSTRAINT idempotency_keys_task_id_key UNIQUE (task_id);

ALTER TABLE ONLY spotter_private.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_private.items
    ADD CONSTRAINT items_studio_id_auto_key_key UNIQUE (studio_id, auto_key);

ALTER TABLE ONLY spotter_private.large_sources
    ADD CONSTRAINT large_sources_pkey PRIMARY KEY (name);

ALTER TABLE ONLY spotter_private.leases
    ADD CONSTRAINT leases_exclusive_kind_id_key UNIQUE (exclusive_kind_id);

ALTER TABLE ONLY spotter_private.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.notification_scopes
    ADD CONSTRAINT notification_scopes_pkey PRIMARY KEY (emitter_id, event_identifier);

ALTER TABLE ONLY spotter_private.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (folder_id, object_key);

ALTER TABLE ONLY spotter_private.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (studio_id, place);

ALTER TABLE ONLY spotter_private.pending_events
    ADD CONSTRAINT pending_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.quiet_hours
    ADD CONSTRAINT quiet_hours_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_private.runs
    ADD CONSTRAINT runs_studio_id_type_entity_episode_key UNIQUE (studio_id, type, entity, episode);

ALTER TABLE ONLY spotter_private.scheduler_seen
    ADD CONSTRAINT scheduler_seen_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.sweeps
    ADD CONSTRAINT sweeps_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.task_kinds
    ADD CONSTRAINT task_kinds_owner_id_identifier_key UNIQUE (owner_id, identifier);

ALTER TABLE ONLY spotter_private.task_kinds
    ADD CONSTRAINT task_kinds_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.task_logs
    ADD CONSTRAINT task_logs_pkey PRIMARY KEY (task_id, line);

ALTER TABLE ONLY spotter_private.task_updates
    ADD CONSTRAINT task_updates_pkey PRIMARY KEY (watcher_id, id);

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_owner_id_trigger_key_key UNIQUE (owner_id, trigger_key);

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.watchers
    ADD CONSTRAINT watchers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.zones
    ADD CONSTRAINT zones_pkey PRIMARY KEY (name);

ALTER TABLE ONLY spotter_source.client_coaches
    ADD CONSTRAINT client_coaches_pkey PRIMARY KEY (studio_id, client_id, coach_id);

ALTER TABLE ONLY spotter_source.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.coaches
    ADD CONSTRAINT coaches_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_assignments
    ADD CONSTRAINT form_assignments_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_responses
    ADD CONSTRAINT form_responses_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_templates
    ADD CONSTRAINT form_templates_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.meal_logs
    ADD CONSTRAINT meal_logs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.programs
    ADD CONSTRAINT programs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.studios
    ADD CONSTRAINT studios_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_source.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.technique_videos
    ADD CONSTRAINT technique_videos_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.workout_logs
    ADD CONSTRAINT workout_logs_pkey PRIMARY KEY (studio_id, id);

CREATE INDEX deliveries_notification_id_idx ON spotter_private.deliveries USING btree (notification_id);

CREATE INDEX deliveries_user_id_email_after_idx ON spotter_private.deliveries USING btree (user_id, email_after) WHERE (email_status = 'pending'::text);

CREATE INDEX email_tokens_user_id_idx ON spotter_private.email_tokens USING btree (user_id);

CREATE INDEX finished_tasks_finished_at_idx ON spotter_private.finished_tasks USING btree (finished_at);

CREATE INDEX finished_tasks_id_idx ON spotter_private.finished_tasks USING btree (id) WHERE (status <> 'succeeded'::text);

CREATE INDEX folder_members_user_id_idx ON spotter_private.folder_members USING btree (user_id);

CREATE INDEX handled_events_handled_at_idx ON spotter_private.handled_events USING btree (handled_at);

CREATE INDEX items_episodes ON spotter_private.items USING btree (studio_id, type, entity, block, episode);

CREATE INDEX items_live ON spotter_private.items USING btree (studio_id, type, client_id) WHERE (resolved_at IS NULL);

CREATE INDEX items_snoozed ON spotter_private.items USING btree (studio_id, snoozed_until) WHERE (snoozed_until IS NOT NULL);

CREATE INDEX notifications_created_at_idx ON spotter_private.notifications USING btree (created_at);

CREATE INDEX outbox_due ON spotter_private.outbox USING btree (send_after, place) WHERE (finished_at IS NULL);

CREATE INDEX queue_order ON spotter_private.queue USING btree (kind_id, suspect, run_at, id);

CREATE INDEX runs_due ON spotter_private.runs USING btree (due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX runs_live ON spotter_private.runs USING btree (studio_id, type, client_id) WHERE (finished_at IS NULL);

CREATE INDEX triggers_event_identifier_idx ON spotter_private.triggers USING btree (event_identifier);

CREATE INDEX triggers_next_bucket_idx ON spotter_private.triggers USING btree (next_bucket);

CREATE INDEX coaches_studio_id_idx ON spotter_source.coaches USING btree (studio_id) WHERE is_owner;

CREATE INDEX form_assignments_studio_id_due_at_idx ON spotter_source.form_assignments USING btree (studio_id, due_at) WHERE (status = 'PENDING'::text);

CREATE INDEX form_responses_studio_id_client_id_idx ON spotter_source.form_responses USING btree (studio_id, client_id) WHERE (feedback_sent_at IS NULL);

CREATE INDEX meal_logs_studio_id_client_id_consumed_at_calories_idx ON spotter_source.meal_logs USING btree (studio_id, client_id, consumed_at) INCLUDE (calories);

CREATE INDEX programs_studio_id_client_id_updated_at_id_is_file_daily_kc_idx ON spotter_source.programs USING btree (studio_id, client_id, updated_at DESC, id DESC) INCLUDE (is_file, daily_kcal) WHERE ((status = 'ACTIVE'::text) AND (type = 'NUTRITION'::text));

CREATE INDEX programs_studio_id_client_id_updated_at_id_is_file_workouts_idx ON spotter_source.programs USING btree (studio_id, client_id, updated_at DESC, id DESC) INCLUDE (is_file, workouts_per_week, cardio_minutes, cardio_per, cardio_by_label) WHERE ((status = 'ACTIVE'::text) AND (type = 'TRAINING'::text));

CREATE INDEX subscriptions_studio_id_client_id_ends_at_created_at_idx ON spotter_source.subscriptions USING btree (studio_id, client_id) INCLUDE (ends_at, created_at) WHERE (status = 'ACTIVE'::text);

CREATE INDEX subscriptions_studio_id_client_id_idx ON spotter_source.subscriptions USING btree (studio_id, client_id);

CREATE INDEX technique_videos_studio_id_client_id_idx ON spotter_source.technique_videos USING btree (studio_id, client_id) WHERE (status = 'PENDING'::text);

CREATE INDEX workout_logs_studio_id_client_id_completed_at_label_idx ON spotter_source.workout_logs USING btree (studio_id, client_id, completed_at) INCLUDE (label);

CREATE TRIGGER announce AFTER INSERT ON spotter_private.queue REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_tasks();

CREATE TRIGGER announce_changed AFTER UPDATE ON spotter_private.items REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_items();

CREATE TRIGGER announce_new AFTER INSERT ON spotter_private.items REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_items();

CREATE TRIGGER collect_for_notifications AFTER INSERT ON spotter_private.handled_events REFERENCING NEW TABLE AS routed FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.collect_for_notifications();

ALTER TABLE ONLY spotter_private.analyses
    ADD CONSTRAINT analyses_folder_id_object_key_fkey FOREIGN KEY (folder_id, object_key) REFERENCES spotter_private.objects(folder_id, object_key) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES spotter_private.notifications(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.email_tokens
    ADD CONSTRAINT email_tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_folder_id_fkey FOREIGN KEY (folder_id) REFERENCES spotter_private.folders(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.objects
    ADD CONSTRAINT objects_folder_id_fkey FOREIGN KEY (folder_id) REFERENCES spotter_private.folders(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES spotter_private.apps(slug) ON DELETE CASCADE;
