{#
The two things the inbox functions must ask of the host's data. `spotter migrate` builds them from
the sources in force. Their bodies are strings, so they do not stop the host altering its tables.
#}
{% from 'coaching/fragments/owners.sql' import owners %}
{% set scope, facts = 'trainee', () %}
{% set bind = {'studio_id': code('$1'), 'client_id': code('$2'), 'subject_id': code('NULL')} %}
CREATE OR REPLACE FUNCTION spotter_private.trainee_exists(text, text) RETURNS boolean
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $spotter$
    SELECT EXISTS (
        SELECT FROM {{ source('clients') }} AS client
        WHERE client.studio_id = $1 AND client.id = $2 AND client.deleted_at IS NULL
    )
$spotter$;

-- Arguments: the studio, the trainee, the rule's mode and coaches, and the coaches a person chose.
CREATE OR REPLACE FUNCTION spotter_private.chosen_owners(text, text, text, text[], text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $spotter$
#variable_conflict use_column
DECLARE
    spotter_owners text[];
    spotter_strangers text[];
BEGIN
    SELECT {{ owners('item', pinnable=true) }} INTO spotter_owners
    FROM (
        SELECT
            $1 AS studio_id, $3 AS assignee_mode, $4 AS assignee_coach_ids, $5 AS pinned_coach_ids,
            trainee.primary_coach_id, trainee.other_coach_ids
        FROM (SELECT) AS always
        LEFT JOIN (
            {% include 'coaching/fragments/trainees.sql' %}
        ) AS trainee ON TRUE
    ) AS item;
    spotter_strangers := ARRAY(SELECT unnest($5) EXCEPT SELECT unnest(spotter_owners));
    IF spotter_strangers <> '{}' THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no active coach %L', $1, spotter_strangers[1]);
    END IF;
    RETURN spotter_owners;
END
$spotter$;
