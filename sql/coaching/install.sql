{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/rules.sql' import effective_rules, one_type %}
{% from 'coaching/fragments/selection.sql' import one_trainee %}
{% from 'coaching/fragments/trainees.sql' import trainees %}

-- name: source_columns
-- No rows, but the names and types of the columns that a source's file gives.
SELECT * FROM (
    {{ source_text(name) }}
) AS written
LIMIT 0

-- name: loses_every_studio
-- True if there are items or settings, and these sources have none of their studios.
WITH known AS (
    SELECT studio_id FROM spotter_private.automations
    UNION
    SELECT studio_id FROM spotter_private.items WHERE resolved_at IS NULL
)

SELECT EXISTS (SELECT FROM known) AND NOT EXISTS (
    SELECT FROM {{ source('studios') }} AS studio WHERE studio.id IN (SELECT known.studio_id FROM known)
)

-- name: in_force
-- The hash of the folder in force, and the search path that gives its table names their meaning.
SELECT
    override_hash, search_path,
    array_to_string(ARRAY(
        SELECT quote_ident(schema) FROM unnest(current_schemas(FALSE)) AS schema WHERE schema !~ '^pg_temp'
    ), ', ') AS current_search_path
FROM spotter_private.installation

-- name: store
-- Puts a folder in force. Every process uses it from its next transaction on.
WITH given AS (
    SELECT key AS path, value AS text FROM jsonb_each_text({{ bind.overrides }}::jsonb)
),

removed AS (
    DELETE FROM spotter_private.overrides WHERE path NOT IN (SELECT given.path FROM given)
),

written AS (
    INSERT INTO spotter_private.overrides (path, text)
    SELECT path, text FROM given EXCEPT SELECT path, text FROM spotter_private.overrides
    ON CONFLICT (path) DO UPDATE SET text = excluded.text
)

UPDATE spotter_private.installation SET override_hash = {{ bind.override_hash }}, search_path = {{ bind.search_path }}

-- name: other_types
-- The types that are in use but not among the given ones.
SELECT type, count(item) AS items, count(run) AS runs, count(automation) AS automations
FROM (
    SELECT type, 1 AS item, NULL::int AS run, NULL::int AS automation FROM spotter_private.items WHERE resolved_at IS NULL
    UNION ALL
    SELECT type, NULL, 1, NULL FROM spotter_private.runs WHERE finished_at IS NULL
    UNION ALL
    SELECT type, NULL, NULL, 1 FROM spotter_private.automations
) AS uses
WHERE type <> ALL({{ bind.types }}::text[])
GROUP BY type
ORDER BY type

-- name: remove_other_types
-- Ends all that belongs to a type which is not among the given ones.
WITH closed AS (
    UPDATE spotter_private.items
    SET status = 'DONE', snoozed_until = NULL, resolved_at = spotter.now(), resolved_by = 'settings'
    WHERE resolved_at IS NULL AND type <> ALL({{ bind.types }}::text[])
),

cancelled AS (
    UPDATE spotter_private.runs
    SET status = 'cancelled', due_at = NULL, finished_at = spotter.now(), note = 'its type was removed'
    WHERE finished_at IS NULL AND type <> ALL({{ bind.types }}::text[])
),

dropped AS (
    UPDATE spotter_private.outbox SET status = 'dropped', finished_at = spotter.now(), note = 'its type was removed'
    WHERE finished_at IS NULL AND type <> ALL({{ bind.types }}::text[])
),

old_blocks AS (
    DELETE FROM spotter_private.blocks WHERE type <> ALL({{ bind.types }}::text[])
),

no_longer_disabled AS (
    DELETE FROM spotter_private.disabled_types WHERE type <> ALL({{ bind.types }}::text[])
)

DELETE FROM spotter_private.automations WHERE type <> ALL({{ bind.types }}::text[])

-- name: disable_type
-- Stops a type for the whole platform.
INSERT INTO spotter_private.disabled_types (type) VALUES ({{ bind.type }}) ON CONFLICT DO NOTHING

-- name: enable_type
-- Lets it run again.
DELETE FROM spotter_private.disabled_types WHERE type = {{ bind.type }}

-- name: source_functions
-- What the inbox functions ask of the host's data. The bodies are strings, so they do not stop
-- the host from altering its tables.
CREATE OR REPLACE FUNCTION spotter_private.trainee_exists(text, text) RETURNS boolean
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $spotter$
    SELECT EXISTS (
        SELECT FROM {{ source('clients') }} AS client
        WHERE client.studio_id = $1 AND client.id = $2 AND client.deleted_at IS NULL
    )
$spotter$;

CREATE OR REPLACE FUNCTION spotter_private.try_lock_sources() RETURNS boolean
LANGUAGE plpgsql SET search_path FROM CURRENT SET lock_timeout = '1ms' AS $spotter$
BEGIN
    {% for name in sources %}
    PERFORM FROM {{ source(name) }} AS locked WHERE FALSE;
    {% endfor %}
    RETURN TRUE;
EXCEPTION WHEN lock_not_available THEN
    RETURN FALSE;
END $spotter$;

-- Holds none while it waits for one, so it is in no deadlock with a migration of the host's.
-- The error that ends each wait gives that lock back.
CREATE OR REPLACE FUNCTION spotter_private.lock_sources() RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $spotter$
BEGIN
    WHILE NOT spotter_private.try_lock_sources() LOOP
        {% for name in sources %}
        BEGIN
            PERFORM FROM {{ source(name) }} AS awaited WHERE FALSE;
            RAISE no_data_found;
        EXCEPTION WHEN no_data_found THEN NULL;
        END;
        {% endfor %}
    END LOOP;
END $spotter$;

CREATE OR REPLACE FUNCTION spotter_private.studio_exists(text) RETURNS boolean
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $spotter$
    SELECT EXISTS (SELECT FROM {{ source('studios') }} AS studio WHERE studio.id = $1 AND studio.deleted_at IS NULL)
$spotter$;

-- Of a studio, a type and a block. The title is null unless the settings give a name.
CREATE OR REPLACE FUNCTION spotter_private.current_rule(text, text, integer)
RETURNS TABLE (title text, assignee_mode text, assignee_coach_ids text[])
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $spotter$
    SELECT effective.title, effective.assignee_mode, effective.assignee_coach_ids
    FROM (
        {{ effective_rules('(SELECT $1 AS studio_id)', one_type("jsonb_build_object('type', $2)")) }}
    ) AS effective
    WHERE effective.block = $3
$spotter$;

-- Of a studio, a trainee, a rule's mode and coaches, and the coaches that a person chose.
CREATE OR REPLACE FUNCTION spotter_private.owners(text, text, text, text[], text[]) RETURNS text[]
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $spotter$
    SELECT {{ owners('item', pinnable=true) }}
    FROM (
        SELECT
            $1 AS studio_id, $3 AS assignee_mode, $4 AS assignee_coach_ids, $5 AS pinned_coach_ids,
            trainee.primary_coach_id, trainee.other_coach_ids
        FROM (SELECT) AS always
        LEFT JOIN (
            {{ trainees('trainee', listed=one_trainee('$1', '$2')) }}
        ) AS trainee ON TRUE
    ) AS item
$spotter$;

-- name: types
-- The types that an item can have, and what raises each. A type's name holds only capitals, digits and `_`.
CREATE OR REPLACE VIEW spotter.types (type, swept, raised_by) AS
VALUES
{% for each in catalogue %}
('{{ code(each.type) }}', {{ code('TRUE' if each.swept else 'FALSE') }}, '{{ code(raised_by[loop.index0]) }}'),
{% endfor %}
('MANUAL', FALSE, 'add_item')

-- name: event_functions
-- For back ends in any language. Each only writes one row in the caller's transaction: an event, for
-- which a worker runs the code of the Python function of the same name, or a note.
CREATE OR REPLACE FUNCTION spotter_private.refuse_null_ids(name text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    RAISE null_value_not_allowed USING MESSAGE = format('spotter.%s needs a studio and an id', name);
END $$;
{% for name, only_notes in events %}

CREATE OR REPLACE FUNCTION spotter.{{ code(name) }}(studio_id text, id text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF studio_id IS NULL OR id IS NULL THEN
        PERFORM spotter_private.refuse_null_ids('{{ code(name) }}');
    END IF;
    {% if only_notes %}
    INSERT INTO spotter_private.notes (studio_id, client_id, event, depth)
    VALUES ($1, $2, '{{ code(name) }}', spotter_private.depth());
    RETURN NULL;
    {% else %}
    RETURN spotter.emit('core', '{{ code(name) }}', jsonb_build_object('studioId', studio_id, 'id', id));
    {% endif %}
END $$;
{% endfor %}
