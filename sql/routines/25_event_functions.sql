-- For back ends in any language. Each only records an event in the caller's transaction; a worker
-- then runs the code of the Python function of the same name.

CREATE OR REPLACE FUNCTION spotter_private.queue_event(name text, studio_id text, id text) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    IF studio_id IS NULL OR id IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = format('spotter.%s needs a studio and an id', name);
    END IF;
    RETURN spotter.emit('core', name, jsonb_build_object('studioId', studio_id, 'id', id));
END $$;

CREATE OR REPLACE FUNCTION spotter.form_filled(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('form_filled', studio_id, id);

CREATE OR REPLACE FUNCTION spotter.form_feedback_sent(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('form_feedback_sent', studio_id, id);

CREATE OR REPLACE FUNCTION spotter.form_sent(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('form_sent', studio_id, id);

CREATE OR REPLACE FUNCTION spotter.subscription_assigned(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('subscription_assigned', studio_id, id);

CREATE OR REPLACE FUNCTION spotter.coaches_changed(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('coaches_changed', studio_id, id);

CREATE OR REPLACE FUNCTION spotter.client_changed(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('client_changed', studio_id, id);
