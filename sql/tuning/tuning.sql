{% from 'coaching/fragments/candidates.sql' import candidates, judged %}
{% from 'coaching/fragments/episodes.sql' import action, block_suffix, cooldown_end, entity_key, is_later, latest_episode %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
{% from 'coaching/fragments/trainees.sql' import trainee_of %}
{% from 'coaching/messages/objections.sql' import beyond_the_rule %}
{% from 'coaching/messages/wording.sql' import facts_in, worded %}

-- name: coach_load
-- How many live items each coach of some studios owns.
SELECT item.studio_id, owner.id AS coach_id, count(*) AS items
FROM spotter_private.items AS item, unnest(item.owner_ids) AS owner (id)
WHERE item.studio_id = ANY({{ bind.studio_ids }}::text[]) AND item.resolved_at IS NULL
GROUP BY item.studio_id, owner.id

-- name: matches
-- A matcher on its own, as if it were on everywhere.
WITH
{% if subjects %}
-- An event type is tried on each of its subjects.
subjects AS (
    SELECT subject.studio_id, subject.client_id, subject.id AS subject_id
    FROM {{ source(subjects) }} AS subject
    WHERE subject.studio_id = ANY({{ bind.studio_ids }}::text[])
        AND subject.client_id = coalesce({{ bind.client_id }}::text, subject.client_id)
),

{{ candidates(trigger, 'trainees', 'subjects', all_on=true) }}
{% else %}
{{ candidates(trigger, selection, all_on=true) }}
{% endif %}

SELECT
    studio_id, block, entity, client_id, failed_gate, raise_gate_if_any AS raise_gate,
    to_jsonb(anchor) AS anchor, evidence, metadata
FROM (
    {{ judged(trigger) }}
) AS judged
{% if subjects or selection != 'trainee' %}
WHERE failed_gate IS NULL
{% endif %}

-- name: event_items
-- What events have raised for a trainee: the 20 newest items, and the runs that are under way.
(
    SELECT type, block, entity, auto_key AS key, status, resolution, metadata || evidence AS figures
    FROM spotter.inbox
    WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND type = ANY({{ bind.types }}::text[])
        AND {{ live_or_ended('resolved_at') }}
    ORDER BY id DESC LIMIT 20
)
UNION ALL
SELECT type, 0, entity, entity_key, status, NULL, metadata || evidence FROM spotter_private.runs
WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND type = ANY({{ bind.types }}::text[])
    AND finished_at IS NULL

-- name: owners
-- Why each owner of a trainee's live items has it. The reasons are in the order in which `owners` tries them.
WITH live AS MATERIALIZED (
    SELECT paired.*, {{ owners('paired', pinnable=true) }} AS due_owner_ids
    FROM (
        SELECT
            item.studio_id, item.id, item.owner_ids, item.pinned_coach_ids, item.assignee_mode, item.assignee_coach_ids,
            trainee.client_id IS NULL AS is_gone, trainee.primary_coach_id, trainee.other_coach_ids
        FROM spotter_private.items AS item
        LEFT JOIN {{ trainee_of('item') }} AS trainee ON TRUE
        WHERE item.studio_id = {{ bind.studio_id }} AND item.client_id = {{ bind.client_id }} AND item.resolved_at IS NULL
    ) AS paired
)

SELECT
    live.id AS item_id, holder.id AS coach_id,
    CASE
        WHEN live.is_gone THEN 'kept'
        WHEN holder.id <> ALL(live.due_owner_ids) THEN 'outdated'
        WHEN holder.id = ANY(live.pinned_coach_ids) THEN 'chosen'
        WHEN live.assignee_mode = 'OWNER' THEN 'owner'
        WHEN live.assignee_mode = 'RESPONSIBLE' AND holder.id = ANY(live.primary_coach_id || live.other_coach_ids) THEN 'coach'
        WHEN holder.id = ANY(live.assignee_coach_ids) THEN 'named'
        ELSE 'fallback'
    END AS reason
FROM live, unnest(live.owner_ids) WITH ORDINALITY AS holder (id, place)
ORDER BY live.id, holder.place

-- name: worded_for_a_live_item
-- Some bodies, as they would read for one trainee who already has an item of the type.
SELECT item.client_id, {{ worded('given.body', 'item.facts', 'trainee') }} AS body
FROM (
    SELECT live.studio_id, live.client_id, {{ facts_in('live.metadata', 'live.evidence') }} AS facts
    FROM spotter_private.items AS live
    WHERE live.studio_id = {{ bind.studio_id }} AND live.type = {{ bind.type }} AND live.resolved_at IS NULL
    ORDER BY live.client_id
    LIMIT 1
) AS item,
    {{ trainee_of('item') }} AS trainee,
    unnest({{ bind.bodies }}::text[]) WITH ORDINALITY AS given (body, place)
ORDER BY given.place

-- name: why
-- One trainee through one trigger: the sweep's own candidates, matcher and episode rules, unfiltered.
WITH
{{ candidates(trigger, selection, explaining=true) }}

SELECT
    asked.block, asked.ineligible, asked.threshold, asked.unit, asked.once, asked.flow IS NOT NULL AS has_flow,
    hit.entity,
    coalesce(hit.failed_gate, hit.raise_gate_if_any) AS gate,
    hit.entity IS NOT NULL AND hit.failed_gate IS NULL AND asked.ineligible IS NULL AS matches,
    coalesce(hit.metadata, '{}') || coalesce(hit.evidence, '{}') AS figures,
    {{ action(trigger, 'hit', 'latest') }} AS action,
    {{ entity_key(trigger, 'fresh') }} || {{ block_suffix('fresh') }} AS next_key,
    latest.key, latest.status, {{ is_later('hit.anchor', 'latest.anchor') }} AS later,
    to_char(({{ cooldown_end('hit', 'latest') }}) AT TIME ZONE asked.zone, 'FMDD FMMonth') AS cooldown_ends_on,
    to_char(latest.resolved_at AT TIME ZONE asked.zone, 'FMDD FMMonth') AS ended_on,
    asked.message_body IS NOT NULL AS has_message,
    (
        SELECT run.old_news FROM spotter_private.runs AS run
        WHERE latest.status = 'running' AND run.studio_id = hit.studio_id AND run.type = hit.type
            AND run.entity = hit.entity AND run.episode = latest.episode
    ) AS is_silent,
    CASE WHEN latest.status = 'cancelled' THEN {{ beyond_the_rule(trigger, 'asked.active', 'asked.studio_id', 'hit.metadata') }} END AS objection
FROM candidates AS asked
LEFT JOIN (
    {{ judged(trigger) }}
) AS hit ON hit.block = asked.block AND hit.client_id = asked.client_id
LEFT JOIN {{ latest_episode('hit') }} AS latest ON TRUE
CROSS JOIN LATERAL (
    SELECT hit.type, hit.entity, hit.block, coalesce(latest.episode, 0) + 1 AS episode
) AS fresh
WHERE asked.client_id = {{ bind.client_id }}
ORDER BY asked.block, hit.entity
