{# The one way an automatic item, and the one way a message, is written. Blocks and flows share them. #}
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

{% macro insert_messages(relation) %}
INSERT INTO spotter_private.outbox (
    studio_id, client_id, type, entity, block, episode, recheck, prompt_until, created_at,
    body, send_after, expires_at, status, finished_at, note
)
SELECT
    new.studio_id, new.client_id, new.type, new.entity, new.block, new.episode, new.recheck, new.prompt_until,
    {{ bind.now }}::timestamptz,
    -- One pass, so that a name which looks like a placeholder stays as typed.
    array_to_string(
        string_to_array(replace(new.message_body, '{שם פרטי}', '{first name}'), '{first name}'),
        coalesce(new.first_name, '')
    ),
    slot.send_after, slot.send_after + interval '48 hours',
    CASE WHEN new.muted THEN 'dropped' ELSE 'pending' END,
    CASE WHEN new.muted THEN {{ bind.now }}::timestamptz END,
    CASE WHEN new.muted THEN 'swept with --no-messages' END
FROM {{ code(relation) }} AS new,
    unnest(ARRAY[{{ next_slot('new.zone', 'new.prompt_until') }}]) AS slot (send_after)
RETURNING status
{%- endmacro %}

{# Now, or the end of the quiet hours that a trainee's zone is in. #}
{% macro next_slot(zone, prompt_until) %}
CASE
    WHEN {{ code(prompt_until) }} >= {{ bind.now }}::timestamptz THEN {{ bind.now }}::timestamptz
    ELSE spotter_private.after_quiet_hours(
        {{ bind.now }}::timestamptz, {{ code(zone) }},
        (SELECT quiet.starts FROM spotter_private.quiet_hours AS quiet),
        (SELECT quiet.ends - quiet.starts FROM spotter_private.quiet_hours AS quiet)
    )
END
{%- endmacro %}

{# Locks the planned items that still meet a condition on `item`, skipping any that a coach is changing. #}
{% macro unchanged_items(relation, condition) %}
SELECT planned.* FROM {{ code(relation) }} AS planned,
    LATERAL (
        SELECT FROM spotter_private.items AS item
        WHERE item.studio_id = planned.studio_id AND item.id = planned.id
            AND {{ code(condition) }}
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
