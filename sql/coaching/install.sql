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

-- name: learn_zones
-- Copies the server's list of IANA names, which is slow to read.
WITH known AS (
    SELECT name FROM pg_timezone_names
    WHERE name !~ '^(posix/|right/|posixrules$|localtime$|Factory$)'
),

forgotten AS (
    DELETE FROM spotter_private.zones WHERE name NOT IN (SELECT known.name FROM known)
)

INSERT INTO spotter_private.zones (name) SELECT name FROM known ON CONFLICT DO NOTHING

-- name: record
-- Notes which SQL is in force, and the search path that gives its table names their meaning.
UPDATE spotter_private.installation
SET override_hash = {{ bind.override_hash }},
    search_path = array_to_string(ARRAY(SELECT quote_ident(unnest(current_schemas(FALSE)))), ', ')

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

-- name: event_functions
-- For back ends in any language. Each only records an event in the caller's transaction. A worker
-- then runs the code of the Python function of the same name.
CREATE OR REPLACE FUNCTION spotter_private.queue_event(name text, studio_id text, id text) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    IF studio_id IS NULL OR id IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = format('spotter.%s needs a studio and an id', name);
    END IF;
    RETURN spotter.emit('core', name, jsonb_build_object('studioId', studio_id, 'id', id));
END $$;
{% for name in names %}

CREATE OR REPLACE FUNCTION spotter.{{ code(name) }}(studio_id text, id text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN spotter_private.queue_event('{{ code(name) }}', studio_id, id);
{% endfor %}
