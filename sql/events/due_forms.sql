{# Assignments that fell due in the last 14 days, are in FORM_SENT's scope, and were never raised. #}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% set listed %}(SELECT studio_id, client_id, id AS subject_id FROM due){% endset %}
WITH due AS MATERIALIZED (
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

{% include 'coaching/fragments/candidates.sql' %}


SELECT DISTINCT assignment.due_at, judged.studio_id, judged.client_id, judged.subject_id
FROM (
{{ matcher }}
) AS judged,
    {{ one_row('form_assignments', 'judged.studio_id', 'judged.subject_id') }} AS assignment,
    {{ one_row('form_templates', 'judged.studio_id', 'assignment.form_template_id') }} AS form
WHERE judged.failed_gate IS NULL AND judged.status IS DISTINCT FROM 'FROZEN' AND form.type <> 'PDF_SIGNATURE'
