SELECT
    studio_id, type, block, enabled, title, threshold, unit, assignee_mode, assignee_coach_ids,
    plan_ids, message_body, flow IS NOT NULL AS has_flow
FROM (
    {% include 'coaching/fragments/rules.sql' %}
) AS effective
ORDER BY studio_id, type, block
