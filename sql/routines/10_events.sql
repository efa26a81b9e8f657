CREATE OR REPLACE VIEW spotter.events AS
SELECT
    id, event_identifier, emitter_id, data, created_at, target_user_id,
    target_location_folder_id, target_location_object_key, NULL::timestamptz AS handled_at
FROM spotter_private.pending_events
UNION ALL
SELECT
    id, event_identifier, emitter_id, data, created_at, target_user_id,
    target_location_folder_id, target_location_object_key, handled_at
FROM spotter_private.handled_events;

-- How many tasks led to this transaction's work. A handler's transaction sets `spotter.depth`.
CREATE OR REPLACE FUNCTION spotter_private.depth() RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('spotter.depth', TRUE), '')::integer, 0)
$$;

-- Transactions that NOTIFY commit one at a time. So among those that begin in the same 10 ms
-- only one does, and a woken worker looks again a few times for the others.
CREATE OR REPLACE FUNCTION spotter_private.wake_workers() RETURNS void
LANGUAGE sql AS $$
    SELECT CASE
        WHEN pg_try_advisory_xact_lock(
            hashtext('spotter wake'), (date_part('epoch', now()) * 100)::bigint::bit(32)::integer
        ) THEN pg_notify('spotter', '')
    END
$$;

CREATE OR REPLACE FUNCTION spotter_private.checked_data(data jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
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
END $$;

CREATE OR REPLACE FUNCTION spotter_private.has_subscribers(identifier text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM spotter_private.apps
        WHERE enabled AND 'core:' || identifier = ANY(subscriptions)
    );
END $$;

CREATE OR REPLACE FUNCTION spotter_private.event_identifier_pattern() RETURNS text
LANGUAGE sql IMMUTABLE AS $$ SELECT '^[a-z_]+$' $$;

CREATE OR REPLACE FUNCTION spotter_private.max_identifier_length() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 128';

CREATE OR REPLACE FUNCTION spotter_private.max_target_length() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 4096';

-- Returns the event's id, or null for a core event that is written only for subscribers.
CREATE OR REPLACE FUNCTION spotter_private.add_event(
    emitter text,
    identifier text,
    data jsonb DEFAULT '{}',
    target_user_id text DEFAULT NULL,
    target_location_folder_id text DEFAULT NULL,
    target_location_object_key text DEFAULT NULL
) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    optional boolean;
    event_id bigint;
BEGIN
    IF emitter = 'core' THEN
        SELECT known.only_if_subscribed INTO optional
        FROM spotter_private.core_events AS known WHERE known.identifier = add_event.identifier;
        IF NOT FOUND THEN
            RAISE no_data_found USING MESSAGE = format('there is no core event %L', identifier);
        ELSIF optional AND NOT spotter_private.has_subscribers(identifier) THEN
            RETURN NULL;
        END IF;
    ELSIF NOT EXISTS (SELECT FROM spotter_private.apps WHERE slug = emitter) THEN
        RAISE no_data_found USING MESSAGE = format('unknown emitter: no app %L is installed', emitter);
    ELSIF identifier IS NULL OR identifier COLLATE "C" !~ spotter_private.event_identifier_pattern()
        OR length(identifier) > spotter_private.max_identifier_length()
    THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'the event identifier %L must be 1 to %s of a-z and _',
            left(identifier, 140), spotter_private.max_identifier_length()
        );
    END IF;
    IF greatest(
        length(target_user_id), length(target_location_folder_id), length(target_location_object_key)
    ) > spotter_private.max_target_length() THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'a target is longer than %s characters', spotter_private.max_target_length()
        );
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
END $$;

-- Moves a batch of events to the history. The caller adds their tasks in the same transaction.
CREATE OR REPLACE FUNCTION spotter_private.take_events(after_id bigint, most integer, clock timestamptz)
RETURNS SETOF spotter_private.handled_events
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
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

-- An id below every pending event, and below those of the last second, whose neighbours may be
-- about to commit.
CREATE OR REPLACE FUNCTION spotter_private.event_floor() RETURNS bigint
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    RETURN least(
        (SELECT min(id) - 1 FROM spotter_private.pending_events),
        coalesce((
            SELECT id FROM spotter_private.handled_events
            WHERE handled_at < statement_timestamp() - interval '1 s'
            ORDER BY handled_at DESC LIMIT 1
        ), 0)
    );
END $$;

CREATE OR REPLACE FUNCTION spotter_private.has_pending_events(after_id bigint) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (SELECT min(id) IS NOT NULL FROM spotter_private.pending_events WHERE id > after_id);
END $$;
