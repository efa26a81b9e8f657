{# `flows` and `messages` leave out the writes that no selected studio's rule needs. #}
{% from 'coaching/fragments/episodes.sql' import is_later, run_of %}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/texts.sql' import detail %}
{% from 'coaching/fragments/writes.sql' import close_items, insert_items, unchanged_items %}
{% from 'coaching/messages/drafts.sql' import insert_messages, listed_drafts %}
{% from 'coaching/sweep/plan.sql' import is_closable, plan %}
-- One trigger, planned and applied at once, so that raising and closing see one snapshot.
WITH
{{ plan(trigger, selection, speaks=flows or messages) }},

-- The episodes that begin with an item, not a flow.
new_items AS (
    SELECT *, NULL::text AS node, NULL::timestamptz AS described_anchor, FALSE AS kept_open FROM starting
    WHERE flow IS NULL{{ code('' if messages else ' AND message_body IS NULL') }}
),

-- Raises them.
raised AS (
    {{ insert_items(trigger, 'new_items') }}
)
{%- if messages %},

-- Only an item that is really new sends its message.
new_messages AS (
    SELECT * FROM announcing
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
        flow, old_news, next_node, due_at, waited, muted, prompt_until, started_at
    )
    SELECT *, {{ bind.called_at }}::timestamptz FROM new_runs
    ORDER BY studio_id, entity
    ON CONFLICT (studio_id, type, entity, episode) DO NOTHING
    RETURNING studio_id, id, old_news
)
{%- endif %}
{%- if trigger.swept %},

-- Reopens items, with today's title, evidence and owners.
reopened AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', resolved_at = NULL, resolved_by = NULL, resolution = NULL,
        client_id = due.client_id, described_anchor = due.anchor, title = due.title,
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
        muted = run.muted OR {{ bind.muted }}::boolean, client_id = due.client_id,
        fell_due_at = coalesce(run.fell_due_at, run.finished_at),
        -- Those of an old run may have been erased.
        evidence = coalesce(nullif(run.evidence, '{}'), due.findings[1], '{}'),
        metadata = coalesce(nullif(run.metadata, '{}'), due.findings[2], '{}')
    FROM resuming AS due
    WHERE run.studio_id = due.studio_id AND run.id = due.id
    RETURNING run.id
)
{%- endif %}
{%- if trigger.repeats %},

-- A run whose lapse goes on takes a later anchor, and moves with its entity. Its evidence stays.
followed_runs AS (
    UPDATE spotter_private.runs AS run
    SET anchor = greatest(run.anchor, due.anchor), client_id = due.client_id,
        described_anchor = coalesce(run.described_anchor, run.anchor)
    FROM (
        SELECT past.studio_id, past.id, hit.anchor, hit.client_id
        FROM decided AS hit,
            {{ run_of('hit') }} AS past
        WHERE hit.ongoing AND ({{ is_later('hit.anchor', 'past.anchor') }} OR hit.client_id <> past.client_id)
            AND NOT {{ among('past', ['studio_id', 'id'], 'resuming') }}
    ) AS due
    WHERE run.studio_id = due.studio_id AND run.id = due.id
),

-- A live item does the same, and is described afresh.
followed_items AS (
    UPDATE spotter_private.items AS item
    SET anchor = CASE WHEN due.extended THEN due.anchor ELSE item.anchor END,
        described_anchor = due.anchor,
        client_id = due.client_id,
        detail = CASE WHEN due.keeps_texts THEN item.detail ELSE {{ detail(trigger, 'due') }} END,
        evidence = CASE WHEN due.keeps_texts THEN item.evidence ELSE due.evidence END,
        metadata = CASE WHEN due.keeps_texts THEN item.metadata ELSE due.metadata END,
        owner_ids = CASE WHEN due.moved THEN {{ owners('due', pinnable=true) }} ELSE item.owner_ids END
    FROM (
        {{ unchanged_items(
            '(SELECT *, guessed AND NOT (extended OR moved) AS keeps_texts FROM following)',
            'item.resolved_at IS NULL AND item.pinned_coach_ids IS NOT DISTINCT FROM planned.pinned_coach_ids') }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
),

-- Closes what no longer matches. That includes a snoozed item whose time has come.
closed AS (
    {{ close_items('lapsed', is_closable('item')) }}
)
{%- endif %}


SELECT
    {% if selection == 'trainee' %}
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
    {{ listed_drafts('queued') }} AS drafts,
    {% endif %}
    {{ code('(SELECT count(*) FROM started)' if flows else '0') }}{{ code(' + (SELECT count(*) FROM resumed)' if trigger.swept else '') }} AS runs,
    {% if flows %}
    (SELECT count(*) FROM started WHERE old_news) AS silent_runs,
    -- In parts, because a branch brings each run of a part to Python.
    ARRAY(
        SELECT jsonb_agg(jsonb_build_object('studio_id', studio_id, 'id', id))::text
        FROM (SELECT *, row_number() OVER () / 1000 AS part FROM started) AS numbered
        GROUP BY part
    ) AS started,
    {% endif %}
    -- True if a save has since added a flow or a message that this variant cannot write.
    EXISTS (
        SELECT FROM enabled_rules
        WHERE {{ code('FALSE' if flows else 'flow IS NOT NULL') }} OR {{ code('FALSE' if messages else 'message_body IS NOT NULL') }}
    ) AS outgrown,
    (SELECT count(*) FROM raised) AS raised
