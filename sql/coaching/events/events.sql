{% from 'coaching/fragments/candidates.sql' import candidates %}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/rules.sql' import enabled_types %}
{% from 'coaching/fragments/trainees.sql' import deletion, is_known, restore_time %}

{% macro is_recent() %}{{ bind.called_at }}::timestamptz + {{ restore_time() }} > {{ bind.now }}::timestamptz{% endmacro %}

-- name: subject
-- Finds an event's trainee from the id of its subject, and which of the catalogue's types are on.
SELECT
    subject.client_id,
    {{ deletion('subject') }} IS NULL
        AND {{ is_recent() }} AS awaited,
    (
        SELECT coalesce(jsonb_agg(used), '[]') FROM (
            {{ enabled_types('trainee') }}
        ) AS used
    ) AS enabled_types
{% if subjects == 'clients' %}
FROM (SELECT {{ bind.studio_id }}::text AS studio_id, {{ bind.subject_id }}::text AS client_id) AS subject
WHERE {{ is_known('subject') }} OR ({{ bind.may_arrive }}::boolean AND {{ is_recent() }})
{% else %}
FROM (SELECT {{ bind.studio_id }}::text AS studio_id, {{ bind.subject_id }}::text AS id) AS asked,
    {{ one_row(subjects, 'asked.studio_id', 'asked.id') }} AS subject
{% endif %}

-- name: queue
-- Leaves an event to a worker, as the SQL function of its name does.
SELECT spotter.{{ name }}({{ bind.studio_id }}, {{ bind.id }})

-- name: check_custom
-- Refuses a wrong call of `raise_event`, or gives its event as one object: as text, in which a number keeps its digits.
SELECT event ->> 'type' AS type, event::text AS whole
FROM spotter_private.custom_event(
    {{ bind.studio_id }}, {{ bind.type }}, {{ bind.client_id }}, {{ bind.entity }}, {{ bind.evidence }}::jsonb, {{ bind.metadata }}::jsonb
) AS event

-- name: queued_custom
-- The arguments of a task's custom event. The task's own data has been through a template, which makes each number a double.
SELECT
    event ->> 'studioId' AS studio_id, event ->> 'type' AS type, event ->> 'clientId' AS client_id, event ->> 'entity' AS entity,
    coalesce(event -> 'evidence', '{}')::text AS evidence, coalesce(event -> 'metadata', '{}')::text AS metadata
FROM (
    SELECT coalesce(invocation #> '{invokeContext,eventData}', data) AS event FROM spotter.tasks WHERE id = {{ bind.task_id }}
) AS task

-- name: queue_custom
-- Leaves a custom event to a worker.
SELECT spotter.raise_event(
    {{ bind.studio_id }}, {{ bind.type }}, {{ bind.client_id }}, {{ bind.entity }}, {{ bind.evidence }}::jsonb, {{ bind.metadata }}::jsonb
)

-- name: due_forms
-- The assignments that the scheduled check raises FORM_SENT for.
WITH
-- Those that fell due in the last 14 days and were never raised.
due AS MATERIALIZED (
    SELECT assignment.*
    FROM {{ source('form_assignments') }} AS assignment
    WHERE assignment.studio_id = ANY({{ bind.studio_ids }}::text[]) AND assignment.status = 'PENDING'
        AND assignment.due_at BETWEEN {{ bind.now }}::timestamptz - interval '336 hours' AND {{ bind.now }}::timestamptz
        AND (
            SELECT TRUE FROM spotter_private.items AS item
            WHERE item.studio_id = assignment.studio_id AND item.type = {{ bind.type }} AND item.entity = assignment.id
            UNION ALL
            SELECT TRUE FROM spotter_private.runs AS run
            WHERE run.studio_id = assignment.studio_id AND run.type = {{ bind.type }} AND run.entity = assignment.id
            LIMIT 1
        ) IS NULL
),

{{ candidates(trigger, 'trainees', '(SELECT studio_id, client_id, id AS subject_id FROM due)') }}

SELECT DISTINCT assignment.due_at, judged.studio_id, judged.client_id, judged.subject_id
FROM (
    {{ matcher(trigger) }}
) AS judged,
    {{ one_row('form_assignments', 'judged.studio_id', 'judged.subject_id') }} AS assignment,
    {{ one_row('form_templates', 'judged.studio_id', 'assignment.form_template_id') }} AS template
WHERE judged.failed_gate IS NULL AND judged.active AND template.type <> 'PDF_SIGNATURE'
