{#
What one trigger would change, as read-only CTEs. `apply.sql` adds the writes, and a forecast
reads them as they are.
#}
{% from 'coaching/fragments/candidates.sql' import candidates, is_judged, still_matches %}
{% from 'coaching/fragments/episodes.sql' import action, block_suffix, entity_key, latest_episode, run_of %}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/selection.sql' import is_selected %}

{% macro plan(trigger, selection, staged, injected=false, all_on=false) %}
{{ candidates(trigger, selection, staged=staged, injected=injected, all_on=all_on) }},

{% if trigger.repeats %}
-- The items of this type that are open or snoozed.
live AS MATERIALIZED (
    SELECT
        item.studio_id, item.id, item.entity, item.block, item.anchor,
        NOT item.kept_open AND coalesce(item.snoozed_until <= {{ bind.now }}::timestamptz, TRUE) AS closable
    FROM spotter_private.items AS item
    WHERE {{ is_selected(selection, 'item') }} AND item.type = {{ bind.type }} AND item.resolved_at IS NULL
),

{% endif %}
-- What the matcher matches.
matches AS MATERIALIZED (
    SELECT
        judged.studio_id, judged.entity,
        {% if trigger.delayed %}
        -- One run takes all the blocks in turn.
        0 AS block, {{ bind.delayed_flows }}::jsonb ->> judged.studio_id AS flow,
        {% else %}
        judged.block, judged.flow,
        {% endif %}
        {% if trigger.repeats %}
        -- Most matches already have their live item, and nothing more is worked out for those.
        CASE
            WHEN NOT {{ among('judged', ['studio_id', 'entity', 'block', 'anchor'], 'live') }}
                THEN ARRAY[judged.evidence, judged.metadata]
        END AS findings,
        {% else %}
        ARRAY[judged.evidence, judged.metadata] AS findings,
        {% endif %}
        {% if trigger.raise_gate %}
        judged.raise_gate,
        {% endif %}
        judged.anchor, judged.type, judged.has_history, judged.once, judged.title,
        judged.locale, judged.assignee_mode, judged.assignee_coach_ids, judged.message_body,
        judged.client_id, judged.first_name, judged.zone, judged.primary_coach_id, judged.other_coach_ids
    FROM (
        {{ matcher(trigger) }}
    ) AS judged
    WHERE judged.failed_gate IS NULL
),

-- What each new match means, given its entity's latest episode.
decided AS MATERIALIZED (
    SELECT
        hit.*, latest.episode AS latest_episode,
        {{ action(trigger, 'hit', 'latest') }} AS action
    FROM matches AS hit
    LEFT JOIN {{ latest_episode('hit') }} AS latest ON TRUE
    -- A longer id would not fit an index entry, and would fail its whole studio.
    WHERE hit.findings IS NOT NULL AND octet_length(hit.entity || hit.client_id) <= 800
),

-- The episodes that begin, with their keys.
starting AS NOT MATERIALIZED (
    SELECT
        fresh.*,
        {{ entity_key(trigger, 'fresh') }} AS entity_key,
        {{ entity_key(trigger, 'fresh') }}
            || {{ block_suffix('fresh') }} AS auto_key
    FROM (
        SELECT
            decided.*,
            coalesce(decided.latest_episode, 0) + 1 AS episode,
            coalesce(decided.findings[1], '{}') AS evidence,
            coalesce(decided.findings[2], '{}') AS metadata
        FROM decided
        WHERE decided.action = 'start'
    ) AS fresh
),

-- Those that send a message. Of a swept type's blocks that start together, only the highest does.
announcing AS NOT MATERIALIZED (
    SELECT {% if trigger.swept %}DISTINCT ON (studio_id, entity) {% endif %}* FROM starting
    WHERE message_body IS NOT NULL
    ORDER BY studio_id ASC, entity ASC, block DESC
)
{%- if trigger.swept %},

-- Items that the engine closed, and whose episode matches again.
reopening AS MATERIALIZED (
    SELECT
        item.studio_id, item.id, item.auto_key, item.pinned_coach_ids,
        hit.client_id, hit.primary_coach_id, hit.other_coach_ids, hit.locale,
        coalesce(hit.findings[1], '{}') AS evidence, coalesce(hit.findings[2], '{}') AS metadata,
        CASE WHEN item.node IS NULL THEN hit.title ELSE item.title END AS title,
        CASE WHEN item.node IS NULL THEN hit.assignee_mode ELSE item.assignee_mode END AS assignee_mode,
        CASE
            WHEN item.node IS NULL THEN hit.assignee_coach_ids ELSE item.assignee_coach_ids
        END AS assignee_coach_ids
    FROM decided AS hit,
        LATERAL (
            SELECT past.* FROM spotter_private.items AS past
            WHERE past.studio_id = hit.studio_id AND past.type = hit.type AND past.entity = hit.entity
                AND past.block = hit.block AND past.episode = hit.latest_episode
                AND past.resolved_by IN ('auto', 'settings')
                {% if trigger.repeats %}
                AND past.anchor >= hit.anchor
                {% endif %}
            OFFSET 0
        ) AS item
    WHERE hit.action = 'reopen'
),

-- Runs that the engine cancelled, and whose episode matches again.
resuming AS MATERIALIZED (
    SELECT run.studio_id, run.id
    FROM decided AS hit,
        {{ run_of('hit') }} AS run
    WHERE hit.action = 'reopen' AND run.status = 'cancelled' AND run.flow IS NOT NULL
)
{%- endif %}
{%- if trigger.repeats %},

-- Live items whose rule is on and no longer matches.
lapsed AS MATERIALIZED (
    SELECT live.studio_id, live.id FROM live
    WHERE CASE
        WHEN live.closable AND NOT {{ still_matches('live') }}
        THEN {{ is_judged('live') }}
    END
)
{%- endif %}
{% endmacro %}
