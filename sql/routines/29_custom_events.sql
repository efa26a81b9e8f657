-- Events of the types that an override folder adds.

-- The event as it is handled or queued. A Python call, a SQL call and a worker all check it here.
CREATE OR REPLACE FUNCTION spotter_private.custom_event(
    studio_id text, type text, client_id text, entity text, evidence jsonb, metadata jsonb
) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    event jsonb := jsonb_build_object(
        'studioId', studio_id, 'type', upper(btrim(type)), 'clientId', client_id, 'entity', entity,
        'evidence', spotter_private.given_object('evidence', evidence), 'metadata', spotter_private.given_object('metadata', metadata)
    );
    raiser text := (SELECT known.raised_by FROM spotter.types AS known WHERE known.type = event ->> 'type');
    argument record;
BEGIN
    FOR argument IN
        SELECT * FROM unnest('{studio_id, type, client_id, entity}'::text[], ARRAY[studio_id, type, client_id, entity])
            AS given (name, value)
        WHERE coalesce(given.value, '') = ''
    LOOP
        PERFORM spotter_private.refuse(argument.name, 'is required');
    END LOOP;
    IF raiser IS NULL THEN
        PERFORM spotter_private.refuse('type', format(
            'unknown type %L; %s. To add one, give it `swept = false` in catalogue.toml, and run `spotter migrate`',
            left(type, 70),
            coalesce(
                (SELECT 'the custom events are ' || string_agg(known.type, ', ') FROM spotter.types AS known WHERE known.raised_by = 'raise_event'),
                'there is no custom event'
            )
        ));
    ELSIF raiser = 'sweep' THEN
        PERFORM spotter_private.refuse('type', format(
            '%s is swept, so its matcher raises it. An event has `swept = false` in catalogue.toml', event ->> 'type'
        ));
    ELSIF raiser <> 'raise_event' THEN
        PERFORM spotter_private.refuse('type', format('%s is raised by calling %s', event ->> 'type', raiser));
    ELSIF octet_length(entity || client_id) > 800 THEN
        PERFORM spotter_private.refuse('entity', 'is too long: with the trainee''s id, it may take 800 bytes');
    END IF;
    RETURN spotter_private.checked_data(event);
END $$;

-- Like the other event functions, it only records the event in the caller's transaction.
CREATE OR REPLACE FUNCTION spotter.raise_event(
    studio_id text, type text, client_id text, entity text, evidence jsonb DEFAULT NULL, metadata jsonb DEFAULT NULL
) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter.emit('core', 'raise_event', spotter_private.custom_event(studio_id, type, client_id, entity, evidence, metadata));
