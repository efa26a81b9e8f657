{% from 'coaching/fragments/rules.sql' import each_type, effective_rules, settings_table %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% macro speaking(injected) %}
SELECT effective.studio_id, effective.type, effective.block
FROM (
    {{ effective_rules(selected_studios('studios'), each_type(), injected) }}
) AS effective
WHERE effective.enabled AND (effective.message_body IS NOT NULL OR (
    (effective.studio_id, effective.flow) IN (
        SELECT node.studio_id, node.flow FROM {{ settings_table('flow_nodes', injected) }} AS node
        WHERE node.studio_id = ANY({{ bind.studio_ids }}::text[]) AND node.kind = 'message'
    )
) IS TRUE)
{%- endmacro %}
-- The types in which a save gives some rule a message that had none, with those studios' live items.
SELECT gaining.type, sum(live.items)::bigint AS live_items
FROM (
    SELECT DISTINCT studio_id, type FROM (
        {{ speaking(injected=true) }}
        EXCEPT
        {{ speaking(injected=false) }}
    ) AS rule
) AS gaining,
    LATERAL (
        SELECT count(*) AS items FROM spotter_private.items AS item
        WHERE item.studio_id = gaining.studio_id AND item.type = gaining.type AND item.resolved_at IS NULL
    ) AS live
GROUP BY gaining.type
