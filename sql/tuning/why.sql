{# One trainee through one trigger: the sweep's own candidates, matcher and episode rules, unfiltered. #}
{% from 'coaching/fragments/episodes.sql' import action, block_suffix, entity_key, latest_episode with context %}
{% set explaining = true %}
WITH {% include 'coaching/fragments/candidates.sql' %}


SELECT
    asked.block, asked.ineligible, asked.threshold, asked.unit, asked.once, asked.flow IS NOT NULL AS has_flow,
    hit.entity,
    {% if trigger.raise_gate %}coalesce(hit.failed_gate, hit.raise_gate){% else %}hit.failed_gate{% endif %} AS gate,
    hit.entity IS NOT NULL AND hit.failed_gate IS NULL AND asked.ineligible IS NULL AS matches,
    coalesce(hit.metadata, '{}') || coalesce(hit.evidence, '{}') AS figures,
    {{ action('hit', 'latest') }} AS action,
    {{ entity_key('fresh') }} || {{ block_suffix('fresh') }} AS next_key,
    latest.key, latest.status, hit.anchor > latest.anchor AS later,
    to_char(latest.resolved_at AT TIME ZONE asked.zone, 'FMDD FMMonth') AS ended_on,
    (
        SELECT to_char(min(message.send_after) AT TIME ZONE asked.zone, 'HH24:MI')
        FROM spotter_private.outbox AS message
        WHERE message.studio_id = hit.studio_id AND message.type = hit.type AND message.entity = hit.entity
            AND message.block = hit.block AND message.finished_at IS NULL AND message.send_after > hit.now
    ) AS message_held_until
FROM candidates AS asked
LEFT JOIN (
{{ matcher }}
) AS hit ON hit.block = asked.block
LEFT JOIN {{ latest_episode('hit') }} AS latest ON TRUE
CROSS JOIN LATERAL (
    SELECT hit.type, hit.entity, hit.block, coalesce(latest.episode, 0) + 1 AS episode
) AS fresh
ORDER BY asked.block, hit.entity
