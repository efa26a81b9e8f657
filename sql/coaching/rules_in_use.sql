{# For each type that is on anywhere in scope: where, and what its statement has to write. #}
SELECT
    type,
    array_agg(DISTINCT studio_id) AS studio_ids,
    bool_or(flow IS NOT NULL) AS flows,
    bool_or(message_body IS NOT NULL) AS messages
FROM (
    {% include 'coaching/fragments/rules.sql' %}
) AS effective
WHERE enabled
GROUP BY type
