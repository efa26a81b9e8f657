{#
The CTEs `live` and `resolved`: the live items of the automations being saved, with the title,
rule and owners that the new settings give them, and whether their block is `removed`.
#}
{% from 'coaching/fragments/settings.sql' import settings with context %}
{% from 'coaching/fragments/lookups.sql' import among %}
saved AS (
    SELECT studio_id, type, flow FROM {{ settings('automations') }} AS automation
),

removed_blocks AS (
    SELECT * FROM jsonb_to_recordset({{ bind.removed_blocks }}::jsonb) AS gone (studio_id text, type text, block int)
),

rules AS MATERIALIZED (
    SELECT * FROM (
        {% include 'coaching/fragments/rules.sql' %}
    ) AS effective
    WHERE {{ among('effective', ['studio_id', 'type'], 'saved') }}
),

-- What raises an item: a block, or a task node of the new flow.
raisers AS (
    SELECT studio_id, type, 'block ' || block AS origin, title, assignee_mode, assignee_coach_ids
    FROM rules
    UNION ALL
    SELECT
        rules.studio_id, rules.type, 'node ' || node.node, coalesce(node.name, rules.title),
        node.assignee_mode, node.assignee_coach_ids
    FROM rules
    JOIN {{ settings('flow_nodes') }} AS node ON node.studio_id = rules.studio_id AND node.flow = rules.flow
    WHERE node.kind = 'task'
),

live AS (
    SELECT
        item.studio_id, item.id, item.client_id, item.owner_ids, item.pinned_coach_ids,
        coalesce(raiser.title, item.title) AS title,
        coalesce(raiser.assignee_mode, item.assignee_mode) AS assignee_mode,
        coalesce(raiser.assignee_coach_ids, item.assignee_coach_ids) AS assignee_coach_ids,
        {{ among('item', ['studio_id', 'type', 'block'], 'removed_blocks') }} AS removed
    FROM (
        SELECT found.* FROM saved,
            LATERAL (
                SELECT own.* FROM spotter_private.items AS own
                WHERE own.studio_id = saved.studio_id AND own.type = saved.type AND own.resolved_at IS NULL
                OFFSET 0
            ) AS found
    ) AS item
    FULL JOIN raisers AS raiser
        ON raiser.studio_id = item.studio_id AND raiser.type = item.type
            AND raiser.origin = coalesce('node ' || item.node, 'block ' || item.block)
),

{% include 'coaching/fragments/resolved.sql' %}
