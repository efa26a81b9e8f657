{#
The one way a message is written. Blocks and flows share it, and a forecast reads the same rows.

`relation` has each message's keys and `message_body`; its trainee's first_name, zone and locale_tag;
its evidence and metadata; its `step` among those of its episode; `not_before`; and the flags named below.
#}
{% from 'coaching/messages/timing.sql' import lag_note, muted_note, next_slot, now, shelf_life %}
{% from 'coaching/messages/wording.sql' import facts_in, worded %}

{# Until when a message that a call at `row.prompt_until` started is a reply. #}
{% macro reply_until(row) %}
CASE WHEN {{ bind.replies }}::boolean AND {{ code(row) }}.prompt_until >= {{ now() }} THEN {{ code(row) }}.prompt_until END
{%- endmacro %}

{% macro drafts(relation) %}
SELECT
    studio_id, client_id, type, entity, block, episode, recheck, of_block, follows, from_call,
    reply_until AS prompt_until, {{ now() }} AS created_at, 0 AS attempts,
    CASE WHEN dropped IS NULL THEN message_body END AS template,
    CASE WHEN dropped IS NULL THEN facts ELSE '{}' END AS facts,
    coalesce({{ worded('new.message_body', 'new.facts', 'new') }}, '') AS body,
    send_after, send_after + {{ shelf_life() }} AS expires_at,
    CASE WHEN dropped IS NULL THEN 'pending' ELSE 'dropped' END AS status,
    CASE WHEN dropped IS NOT NULL THEN {{ now() }} END AS finished_at,
    coalesce(dropped, CASE WHEN not_before > {{ now() }} THEN {{ lag_note() }} END) AS note
FROM (
    SELECT
        given.*,
        {{ facts_in('given.metadata', 'given.evidence') }} AS facts,
        {{ reply_until('given') }} AS reply_until,
        {{ next_slot(code('greatest(%s, given.not_before)') % now(), 'given.studio_id', 'given.zone', reply_until('given')) }} AS send_after,
        CASE
            WHEN given.muted THEN {{ muted_note() }}
            WHEN given.old_news AND {{ bind.swept }}::boolean THEN 'the lapse is over 48 hours old'
            WHEN given.old_news OR given.old_step THEN 'it fell due over 48 hours ago'
        END AS dropped
    FROM {{ code(relation) }} AS given
    ORDER BY given.studio_id, given.client_id, given.entity, given.step
    OFFSET 0
) AS new
{%- endmacro %}

{% macro insert_messages(relation) %}
INSERT INTO spotter_private.outbox (
    studio_id, client_id, type, entity, block, episode, recheck, of_block, follows, from_call,
    prompt_until, created_at, attempts, template, facts, body, send_after, expires_at, status, finished_at, note
)
{{ drafts(relation) }}
RETURNING *
{%- endmacro %}

{# Drafts, or the rows that they became, as a JSON list. One that is dropped needs no more checks, and so is short. #}
{% macro listed_drafts(relation) %}
(
    SELECT json_agg(CASE WHEN draft.status = 'pending' THEN to_json(draft) ELSE json_build_object(
        'studio_id', draft.studio_id, 'client_id', draft.client_id, 'type', draft.type, 'entity', draft.entity,
        'block', draft.block, 'body', draft.body, 'status', draft.status, 'note', draft.note
    ) END)
    FROM {{ code(relation) }} AS draft
)
{%- endmacro %}
