{# A matcher on its own. An event type is tried on every one of its `subjects` in the studios. #}
{% if subjects %}
{% set listed %}
(
    SELECT subject.studio_id, subject.client_id, subject.id AS subject_id FROM {{ source(subjects) }} AS subject
    WHERE subject.studio_id = ANY({{ bind.studio_ids }}::text[])
        AND subject.client_id = coalesce({{ bind.client_id }}::text, subject.client_id)
)
{%- endset %}
{% endif %}
WITH {% include 'coaching/fragments/candidates.sql' %}


SELECT
    studio_id, block, entity, client_id, failed_gate,
    {% if trigger.raise_gate %}raise_gate, {% endif %}to_jsonb(anchor) AS anchor, evidence, metadata
FROM (

{{ matcher }}

) AS judged
{% if scope != 'trainee' %}
WHERE failed_gate IS NULL
{% endif %}
