{# What a save does to live items. The save writes it, and a preview reads it. #}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/owners.sql' import with_due_owners %}
{% from 'coaching/fragments/rules.sql' import each_type, effective_rules, settings_table %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}

{% macro resettled() %}
-- The automations that are being saved.
saved AS (
    SELECT studio_id, type, flow FROM {{ settings_table('automations', injected=true) }} AS automation
),

-- The blocks that they no longer have.
removed_blocks AS (
    SELECT * FROM jsonb_to_recordset({{ bind.removed_blocks }}::jsonb) AS gone (studio_id text, type text, block int)
),

-- Their new rules.
rules AS MATERIALIZED (
    SELECT * FROM (
        {{ effective_rules(selected_studios('studios'), each_type(), injected=true) }}
    ) AS effective
    WHERE {{ among('effective', ['studio_id', 'type'], 'saved') }}
),

-- What raises an item: a block, the task that stands for a delayed block, or a task of the new flow.
raisers AS (
    SELECT studio_id, type, 'block ' || block AS origin, title, assignee_mode, assignee_coach_ids
    FROM rules
    UNION ALL
    SELECT studio_id, type, 'node t' || block, title, assignee_mode, assignee_coach_ids
    FROM rules WHERE flow IS NULL AND type = ANY({{ bind.delayed_types }}::text[])
    UNION ALL
    SELECT
        rules.studio_id, rules.type, 'node ' || node.node, coalesce(node.name, rules.title),
        node.assignee_mode, node.assignee_coach_ids
    FROM rules
    JOIN {{ settings_table('flow_nodes', injected=true) }} AS node ON node.studio_id = rules.studio_id AND node.flow = rules.flow
    WHERE node.kind = 'task'
),

-- The live items, with their new title and rule, and whether their block is removed.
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

-- The same, with their new owners.
resettled AS NOT MATERIALIZED (
    {{ with_due_owners('live', 'studios') }}
)
{%- endmacro %}
