{% from 'coaching/flows/walk.sql' import listed_runs, unfinished, walk %}
{% from 'coaching/fragments/candidates.sql' import candidates %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
{% from 'coaching/fragments/rules.sql' import effective_rules, one_type, settings_table %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% from 'coaching/messages/drafts.sql' import drafts, listed_drafts %}

-- name: store
-- Keeps versions of flows. One that is already here has the same hash, and so the same nodes.
INSERT INTO spotter_private.flow_nodes SELECT * FROM {{ settings_table('flow_nodes', injected=true) }}
ON CONFLICT DO NOTHING

-- name: delayed_rules
-- What the flow of a type with a delay is built from: its rules, and the studio's own flow if any.
SELECT
    effective.*, date_part('epoch', effective.span) AS seconds,
    (
        SELECT saved.document -> 'flow' FROM spotter_private.automations AS saved
        WHERE saved.studio_id = effective.studio_id AND saved.type = effective.type
    ) AS own_flow
FROM (
    {{ effective_rules(selected_studios(selection), one_type()) }}
) AS effective
ORDER BY effective.studio_id, effective.span, effective.block

-- name: due
-- The ids of the runs that have been due for longest, in a row for each type and studio.
-- One that a host's open transaction has changed is passed over.
SELECT type, studio_id, array_agg(id) AS ids
FROM (
    SELECT type, studio_id, id FROM spotter_private.runs
    WHERE due_at <= {{ bind.now }}::timestamptz
        AND type = ANY({{ bind.types }}::text[]) AND studio_id <> ALL({{ bind.skipped }}::text[])
    ORDER BY due_at
    LIMIT {{ bind.limit }}::int
    FOR NO KEY UPDATE SKIP LOCKED
) AS due
GROUP BY type, studio_id
ORDER BY type, studio_id

-- name: with_more_due
-- Those of some studios that still have a run of this type which is due.
SELECT ARRAY(
    SELECT studio.id FROM unnest({{ bind.studio_ids }}::text[]) AS studio (id)
    WHERE (
        SELECT TRUE FROM spotter_private.runs AS run
        WHERE run.studio_id = studio.id AND run.type = {{ bind.type }} AND run.finished_at IS NULL
            AND coalesce(run.due_at <= {{ bind.now }}::timestamptz, FALSE)
        LIMIT 1
    )
)

-- name: postpone
-- An error is never a reason to cancel: the runs try again later.
WITH
{{ listed_runs() }}

UPDATE spotter_private.runs AS run
SET due_at = {{ bind.now }}::timestamptz + interval '5 minutes', note = {{ bind.error }}
FROM listed_runs AS failed
WHERE run.studio_id = failed.studio_id AND run.id = failed.id

-- name: current
-- The evidence that the matcher gives now for the selected trainees, whether or not they match.
WITH
{{ candidates(trigger, selection) }}

SELECT DISTINCT ON (judged.studio_id, judged.entity) judged.studio_id, judged.entity, judged.evidence
FROM (
    {{ matcher(trigger) }}
) AS judged
ORDER BY judged.studio_id, judged.entity, judged.block

-- name: forecast
-- What `advance.sql` would write for runs that are not stored, and who would own their items.
WITH
-- The runs, given whole.
listed_runs AS MATERIALIZED (
    SELECT run.*, given.run AS as_given, (given.run ->> 'answer')::boolean AS answer
    FROM jsonb_array_elements({{ bind.runs }}::jsonb) AS given (run),
        jsonb_populate_record(NULL::spotter_private.runs, given.run) AS run
),

{{ walk(injected) }}

SELECT
    (
        SELECT jsonb_agg(jsonb_build_array(task.studio_id, {{ owners('task') }}))
        FROM steps AS task WHERE task.kind = 'task'
    ) AS owners,
    {{ listed_drafts(code('(%s)') % drafts('spoken')) }} AS drafts,
    {{ unfinished("as_given || jsonb_build_object('next_node', after_stop, 'waited', has_waited, 'message_slot', latest_slot)") }} AS unfinished

-- name: list
-- Runs, the newest first. A filter that is null lets everything through.
SELECT * FROM spotter.flow_runs
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND ({{ bind.type }}::text IS NULL OR type = {{ bind.type }})
    AND ({{ bind.status }}::text IS NULL OR status = {{ bind.status }})
    -- These two only lead to the partial indexes.
    AND ({{ bind.client_id }}::text IS NULL OR {{ live_or_ended('finished_at') }})
    AND ({{ bind.status }}::text IS DISTINCT FROM 'running' OR finished_at IS NULL)
    AND ({{ bind.after_id }}::bigint IS NULL OR (studio_id, id) < ({{ bind.after_studio_id }}::text, {{ bind.after_id }}))
ORDER BY studio_id DESC, id DESC
LIMIT {{ bind.limit }}::bigint
