{#
One trigger, planned and applied in one statement, so that raising and closing see one snapshot
and commit together. `flows` and `messages` leave out the writes that no rule in scope needs.
#}
{% from 'coaching/fragments/scope.sql' import wide with context %}
{% from 'coaching/fragments/episodes.sql' import run_of with context %}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/writes.sql' import detail, insert_items, insert_messages, unchanged_items with context %}
WITH {% include 'coaching/fragments/plan.sql' %},

new_items AS (
    SELECT *, NULL::text AS node, FALSE AS kept_open FROM starting WHERE flow IS NULL
),

raised AS (
    {{ insert_items('new_items') }}
)
{%- if messages %},

new_messages AS (
    SELECT
        announcing.*, {{ bind.swept }}::boolean AS recheck, {{ bind.muted }}::boolean AS muted,
        {{ bind.prompt_until }}::timestamptz AS prompt_until
    FROM announcing
    WHERE {{ among('announcing', ['studio_id', 'auto_key'], 'raised') }}
),

queued AS (
    {{ insert_messages('new_messages') }}
)
{%- endif %}
{%- if flows %},

started AS (
    INSERT INTO spotter_private.runs (
        studio_id, client_id, type, entity, episode, entity_key, anchor, evidence, metadata,
        flow, next_node, started_at, due_at, muted, prompt_until
    )
    SELECT
        studio_id, client_id, type, entity, episode, entity_key, anchor, evidence, metadata,
        flow, '', {{ bind.called_at }}::timestamptz, {{ bind.now }}::timestamptz,
        {{ bind.muted }}::boolean, {{ bind.prompt_until }}::timestamptz
    FROM starting
    WHERE flow IS NOT NULL
    ORDER BY studio_id, entity
    ON CONFLICT (studio_id, type, entity, episode) DO NOTHING
    RETURNING studio_id, id
)
{%- endif %}
{%- if trigger.swept %},

reopened AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', resolved_at = NULL, resolved_by = NULL, title = due.title,
        detail = {{ detail('due') }}, evidence = due.evidence, metadata = due.metadata,
        assignee_mode = due.assignee_mode, assignee_coach_ids = due.assignee_coach_ids,
        owner_ids = {{ owners('due', pinnable=true) }}
    FROM (
        {% call unchanged_items('reopening') %}item.resolved_by IN ('auto', 'settings'){% endcall %}

    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
),

resumed AS (
    UPDATE spotter_private.runs AS run
    SET status = 'running', due_at = {{ bind.now }}::timestamptz, finished_at = NULL, note = NULL,
        muted = run.muted OR {{ bind.muted }}::boolean
    FROM resuming AS due
    WHERE run.studio_id = due.studio_id AND run.id = due.id
    RETURNING run.id
)
{%- endif %}
{%- if trigger.repeats %},

extended_runs AS (
    UPDATE spotter_private.runs AS run
    SET anchor = due.anchor
    FROM (
        SELECT past.studio_id, past.id, hit.anchor FROM decided AS hit, {{ run_of('hit') }} AS past
        WHERE hit.action = 'extend'
    ) AS due
    WHERE run.studio_id = due.studio_id AND run.id = due.id
),

extended_items AS (
    UPDATE spotter_private.items AS item
    SET anchor = due.anchor
    FROM (
        SELECT past.studio_id, past.id, hit.anchor
        FROM decided AS hit,
            LATERAL (
                SELECT found.studio_id, found.id FROM spotter_private.items AS found
                WHERE found.studio_id = hit.studio_id AND found.type = hit.type
                    AND found.entity = hit.entity AND found.block = hit.block
                    AND found.episode = hit.latest_episode AND found.status <> 'DONE'
                FOR NO KEY UPDATE SKIP LOCKED
            ) AS past
        WHERE hit.action = 'extend'
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
),

closed AS (
    UPDATE spotter_private.items AS item
    SET status = 'DONE', resolved_at = {{ bind.now }}::timestamptz, resolved_by = 'auto'
    FROM (
        {% call unchanged_items('lapsed') %}item.status = 'OPEN' AND NOT item.kept_open{% endcall %}

    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT
    (SELECT count(*) FROM raised) AS raised,
    {% if wide %}NULL{% else %}(SELECT jsonb_agg(raised) FROM raised){% endif %} AS items,
    {% if trigger.swept %}(SELECT count(*) FROM reopened){% else %}0{% endif %} AS reopened,
    {% if trigger.repeats %}(SELECT count(*) FROM closed){% else %}0{% endif %} AS closed,
    {% if messages %}(SELECT count(*) FROM queued WHERE status = 'pending'){% else %}0{% endif %} AS messages,
    {% if flows %}(SELECT count(*) FROM started){% else %}0{% endif %}
    {% if trigger.swept %} + (SELECT count(*) FROM resumed){% endif %} AS runs,
    {% if flows %}
    {# In parts, because a branch brings each run of a part to Python. #}
    ARRAY(
        SELECT jsonb_agg(jsonb_build_object('studio_id', studio_id, 'id', id))::text
        FROM (SELECT *, row_number() OVER () / 4000 AS part FROM started) AS numbered
        GROUP BY part
    ) AS started
    {% else %}
    NULL AS started
    {% endif %}
