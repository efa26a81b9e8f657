{# The one way an automatic item is written. Blocks and flows share it. #}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/texts.sql' import detail %}

{# The ORDER BY gives every writer one order of keys, so that two cannot deadlock. #}
{% macro insert_items(trigger, relation) %}
INSERT INTO spotter_private.items (
    studio_id, client_id, type, entity, block, episode, node, auto_key, anchor, described_anchor, kept_open,
    title, detail, priority, evidence, metadata, created_at,
    assignee_mode, assignee_coach_ids, owner_ids
)
SELECT
    new.studio_id, new.client_id, new.type, new.entity, new.block, new.episode, new.node,
    new.auto_key, new.anchor, new.described_anchor, new.kept_open, new.title,
    {{ detail(trigger, 'new') }},
    {{ bind.priority }}::int, new.evidence, new.metadata, {{ bind.now }}::timestamptz,
    new.assignee_mode, new.assignee_coach_ids,
    {{ owners('new') }}
FROM {{ code(relation) }} AS new
ORDER BY new.studio_id, new.auto_key
ON CONFLICT (studio_id, auto_key) DO NOTHING
RETURNING id, studio_id, client_id, type, auto_key, title, owner_ids
{%- endmacro %}

{#
Locks the planned items that still meet a condition on `item`, skipping any that a coach is changing.
coalesce() hides the condition from the partial indexes, which look free while their statistics are old.
#}
{% macro unchanged_items(relation, condition) %}
SELECT planned.* FROM {{ code(relation) }} AS planned,
    LATERAL (
        SELECT FROM spotter_private.items AS item
        WHERE item.studio_id = planned.studio_id AND item.id = planned.id
            AND coalesce({{ code(condition) }}, FALSE)
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS locked
{%- endmacro %}

{# Closes those of the planned items, each with its `resolution`, that are still live and meet the condition. #}
{% macro close_items(relation, condition='TRUE') %}
UPDATE spotter_private.items AS item
SET status = 'DONE', snoozed_until = NULL, resolved_at = {{ bind.now }}::timestamptz,
    resolved_by = 'auto', resolution = due.resolution
FROM (
    {{ unchanged_items(relation, code('item.resolved_at IS NULL AND ') ~ code(condition)) }}
) AS due
WHERE item.studio_id = due.studio_id AND item.id = due.id
RETURNING item.id
{%- endmacro %}
