{#
What the inbox functions must ask of the host's data, built by `spotter migrate` from the sources
in force. The bodies are strings, so they do not stop the host from altering its tables.
#}
{% from 'coaching/fragments/owners.sql' import owners %}
{% set scope, facts, trigger, injected = 'trainee', (), true, false %}
{% set bind = {
    'studio_id': code('$1'), 'client_id': code('$2'), 'subject_id': code('NULL'),
    'entry': code("jsonb_build_object('type', $2)"),
} %}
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
        {% include 'coaching/fragments/rules.sql' %}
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
            {% include 'coaching/fragments/trainees.sql' %}
        ) AS trainee ON TRUE
    ) AS item
$spotter$;
