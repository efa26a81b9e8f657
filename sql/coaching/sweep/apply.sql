{# `flows` and `messages` leave out the writes that no selected studio's rule needs. #}
{% from 'coaching/fragments/episodes.sql' import run_of %}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/selection.sql' import WIDE %}
{% from 'coaching/fragments/writes.sql' import detail, insert_items, insert_messages, unchanged_items %}
{% from 'coaching/sweep/plan.sql' import plan %}
-- One trigger, planned and applied at once, so that raising and closing see one snapshot.
WITH
{{ plan(trigger, selection, staged) }},

-- The episodes that begin with an item, not a flow.
new_items AS (
    SELECT *, NULL::text AS node, FALSE AS kept_open FROM starting
    WHERE flow IS NULL{{ code('' if messages else ' AND message_body IS NULL') }}
),

-- Raises them.
raised AS (
    {{ insert_items(trigger, 'new_items') }}
)
{%- if messages %},

-- Only an item that is really new sends its message.
new_messages AS (
    SELECT
        announcing.*, {{ bind.swept }}::boolean AS recheck, {{ bind.muted }}::boolean AS muted,
        {{ bind.prompt_until }}::timestamptz AS prompt_until
    FROM announcing
    WHERE {{ among('announcing', ['studio_id', 'auto_key'], 'raised') }}
),

-- Writes them to the outbox.
queued AS (
    {{ insert_messages('new_messages') }}
)
{%- endif %}
{%- if flows %},

-- Starts a run for each episode that begins with a flow.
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

-- Reopens items, with today's title, evidence and owners.
reopened AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', resolved_at = NULL, resolved_by = NULL, title = due.title,
        detail = {{ detail(trigger, 'due') }},
        evidence = due.evidence, metadata = due.metadata,
        assignee_mode = due.assignee_mode, assignee_coach_ids = due.assignee_coach_ids,
        owner_ids = {{ owners('due', pinnable=true) }}
    FROM (
        {{ unchanged_items('reopening', "item.resolved_by IN ('auto', 'settings')") }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
),

-- Resumes runs where they were cancelled.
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

-- A run whose lapse goes on takes the new anchor.
extended_runs AS (
    UPDATE spotter_private.runs AS run
    SET anchor = due.anchor
    FROM (
        SELECT past.studio_id, past.id, hit.anchor
        FROM decided AS hit,
            {{ run_of('hit') }} AS past
        WHERE hit.action = 'extend'
    ) AS due
    WHERE run.studio_id = due.studio_id AND run.id = due.id
),

-- So does a live item.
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

-- Closes what no longer matches.
closed AS (
    UPDATE spotter_private.items AS item
    SET status = 'DONE', resolved_at = {{ bind.now }}::timestamptz, resolved_by = 'auto'
    FROM (
        {{ unchanged_items('lapsed', "item.status = 'OPEN' AND NOT item.kept_open") }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT
    {% if selection not in WIDE %}
    (SELECT jsonb_agg(raised) FROM raised) AS items,
    {% endif %}
    {% if trigger.swept %}
    (SELECT count(*) FROM reopened) AS reopened,
    {% endif %}
    {% if trigger.repeats %}
    (SELECT count(*) FROM closed) AS closed,
    {% endif %}
    {% if messages %}
    (SELECT count(*) FROM queued WHERE status = 'pending') AS messages,
    {% endif %}
    {{ code('(SELECT count(*) FROM started)' if flows else '0') }}{{ code(' + (SELECT count(*) FROM resumed)' if trigger.swept else '') }} AS runs,
    {% if flows %}
    -- In parts, because a branch brings each run of a part to Python.
    ARRAY(
        SELECT jsonb_agg(jsonb_build_object('studio_id', studio_id, 'id', id))::text
        FROM (SELECT *, row_number() OVER () / 4000 AS part FROM started) AS numbered
        GROUP BY part
    ) AS started,
    {% endif %}
    -- True if a save has since added a flow or a message that this variant cannot write.
    EXISTS (
        SELECT FROM enabled_rules
        WHERE {{ code('FALSE' if flows else 'flow IS NOT NULL') }} OR {{ code('FALSE' if messages else 'message_body IS NOT NULL') }}
    ) AS outgrown,
    (SELECT count(*) FROM raised) AS raised
