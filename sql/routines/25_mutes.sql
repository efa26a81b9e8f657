-- Muting a trainee. Their items follow within moments, through `client_changed`.

-- A second mute of the same kind replaces one that is still in force.
CREATE OR REPLACE FUNCTION spotter.mute_client(
    studio_id text, client_id text, until timestamptz DEFAULT NULL, types text[] DEFAULT NULL,
    messages_only boolean DEFAULT FALSE, reason text DEFAULT NULL
) RETURNS spotter.mutes
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    named text[];
    given record;
    mute spotter.mutes;
BEGIN
    PERFORM spotter_private.require_trainee(studio_id, client_id);
    messages_only := coalesce(messages_only, FALSE);
    IF until <= spotter.now() OR until > '9999-01-01Z' THEN
        PERFORM spotter_private.refuse('until', 'must be in the future, before the year 9999. Null means for ever');
    ELSIF cardinality(types) NOT BETWEEN 1 AND 1000 THEN
        PERFORM spotter_private.refuse('types', 'must name from 1 to 1000 types. Null means all');
    ELSIF length(reason) > 4000 THEN
        PERFORM spotter_private.refuse('reason', 'is longer than 4000 characters');
    END IF;
    FOR given IN SELECT name, format('types[%s]', place - 1) AS path FROM unnest(types) WITH ORDINALITY AS t (name, place) LOOP
        named := named || spotter_private.known_type(given.name, given.path);
        IF NOT messages_only AND NOT (SELECT swept FROM spotter.types WHERE type = named[cardinality(named)]) THEN
            PERFORM spotter_private.refuse(given.path, 'is not a swept type, so only its messages can be muted');
        END IF;
    END LOOP;
    named := (SELECT array_agg(DISTINCT type ORDER BY type) FROM unnest(named) AS type);

    DELETE FROM spotter_private.mutes AS m
    WHERE (m.studio_id, m.client_id, m.messages_only) = ($1, $2, mute_client.messages_only)
        AND m.types IS NOT DISTINCT FROM named AND coalesce(m.until > spotter.now(), TRUE);
    INSERT INTO spotter_private.mutes AS m (studio_id, client_id, types, messages_only, reason, created_at, until)
    VALUES (studio_id, client_id, named, messages_only, reason, spotter.now(), until)
    RETURNING m.studio_id, m.client_id, m.types, m.messages_only, m.reason, m.created_at, m.until INTO mute;
    IF NOT messages_only THEN
        PERFORM spotter.client_changed(studio_id, client_id);
    END IF;
    RETURN mute;
END $$;

-- Returns the mutes that it ended.
CREATE OR REPLACE FUNCTION spotter.unmute_client(studio_id text, client_id text, keep_opt_out boolean DEFAULT FALSE)
RETURNS SETOF spotter.mutes
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter_private.require_trainee(studio_id, client_id);
    RETURN QUERY
    UPDATE spotter_private.mutes AS m SET until = spotter.now()
    WHERE (m.studio_id, m.client_id) = ($1, $2) AND coalesce(m.until > spotter.now(), TRUE)
        AND (m.messages_only AND keep_opt_out) IS NOT TRUE
    RETURNING m.studio_id, m.client_id, m.types, m.messages_only, m.reason, m.created_at, m.until;
    IF FOUND THEN
        PERFORM spotter.client_changed(studio_id, client_id);
    END IF;
END $$;
