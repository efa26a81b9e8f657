{# One trigger's plan as rows, one for each change. Nothing is written or locked. #}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/owners.sql' import owners %}
WITH {% include 'coaching/fragments/plan.sql' %}


SELECT
    CASE WHEN new.flow IS NULL THEN 'raise' ELSE 'start' END AS change,
    new.studio_id, new.client_id, NULL::bigint AS id,
    {{ owners('new') }} AS owner_ids,
    {{ among('new', ['studio_id', 'auto_key'], 'announcing') }} AS announced,
    new.flow,
    CASE
        WHEN new.flow IS NOT NULL THEN jsonb_build_object('evidence', new.evidence, 'metadata', new.metadata)
    END AS findings
FROM starting AS new
UNION ALL
SELECT 'reopen', due.studio_id, due.client_id, due.id, {{ owners('due', pinnable=true) }}, FALSE, NULL, NULL
FROM reopening AS due
UNION ALL
SELECT 'resume', resuming.studio_id, NULL, resuming.id, NULL, FALSE, NULL, NULL FROM resuming
{% if trigger.repeats %}
UNION ALL
SELECT 'close', lapsed.studio_id, NULL, lapsed.id, NULL, FALSE, NULL, NULL FROM lapsed
{% endif %}
