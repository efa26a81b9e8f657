{% from 'coaching/fragments/candidates.sql' import candidates, judged %}
{% from 'coaching/fragments/episodes.sql' import action, block_suffix, cooldown_end, entity_key, is_later, latest_episode %}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
{% from 'coaching/messages/objections.sql' import beyond_the_rule %}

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
