{#
What one trigger would change, as read-only CTEs. `apply.sql` adds the writes, and a forecast
reads them as they are.
#}
{% from 'coaching/fragments/candidates.sql' import candidates, is_judged, judged, still_matches %}
{% from 'coaching/fragments/episodes.sql' import action, block_suffix, entity_key, has_history, has_moved, is_later, latest_episode, run_of %}
{% from 'coaching/fragments/lookups.sql' import among, one_row %}
{% from 'coaching/fragments/rules.sql' import settings_table %}
{% from 'coaching/fragments/selection.sql' import live_rows, selected_studios %}
{% from 'coaching/messages/objections.sql' import beyond_the_rule %}
{% from 'coaching/messages/old_news.sql' import cooled_long_ago, matched_long_ago %}

{# An earlier `item` of the episode that `hit` matches, as it should now be. A flow's item keeps its own rule. #}
{% macro brought_up_to_date() %}
item.studio_id, item.id, item.pinned_coach_ids,
hit.client_id, hit.primary_coach_id, hit.other_coach_ids, hit.locale_tag, hit.anchor,
coalesce(hit.findings[1], '{}') AS evidence, coalesce(hit.findings[2], '{}') AS metadata,
CASE WHEN item.node IS NULL OR item.title = item.type THEN hit.title ELSE item.title END AS title,
CASE WHEN item.node IS NULL THEN hit.assignee_mode ELSE item.assignee_mode END AS assignee_mode,
CASE WHEN item.node IS NULL THEN hit.assignee_coach_ids ELSE item.assignee_coach_ids END AS assignee_coach_ids
{%- endmacro %}

{% macro findings(trigger, speaks) %}
ARRAY[judged.evidence, judged.metadata, to_jsonb(judged.raise_gate_if_any){% if speaks %}, to_jsonb(
    {{ matched_long_ago(trigger, 'judged') }}
){% endif %}]
{%- endmacro %}

{% macro is_closable(item) %}
NOT {{ code(item) }}.kept_open AND coalesce({{ code(item) }}.snoozed_until <= {{ bind.now }}::timestamptz, TRUE)
{%- endmacro %}

{% macro items_of_episode(condition, episode='hit.latest_episode') %}
LATERAL (
    SELECT past.* FROM spotter_private.items AS past
    WHERE past.studio_id = hit.studio_id AND past.type = hit.type AND past.entity = hit.entity
        AND past.block = hit.block AND past.episode = {{ code(episode) }} AND coalesce({{ code(condition) }}, FALSE)
    OFFSET 0
)
{%- endmacro %}

{# Unless some rule `speaks`, by a message or a flow, nothing is worked out for either. #}
{% macro plan(trigger, selection, injected=false, all_on=false, speaks=true) %}
{{ candidates(trigger, selection, injected=injected, all_on=all_on) }},

{% if trigger.repeats %}
-- The items of this type that are open or snoozed.
live AS MATERIALIZED (
    SELECT
        item.studio_id, item.id, item.client_id, item.entity, item.block, item.anchor AS latest_anchor,
        coalesce(item.described_anchor, item.anchor) AS anchor,
        {{ is_closable('item') }} AS closable
    FROM {{ live_rows('studios' if compares_trainees(trigger) else selection, 'items', bind.type) }} AS item
),

-- What they describe. A flow may have several items for an entity, and then all must agree.
described AS MATERIALIZED (
    SELECT studio_id, entity, block, min(client_id) AS client_id, min(anchor) AS anchor FROM live
    GROUP BY studio_id, entity, block
    HAVING min(client_id) = max(client_id) AND min(anchor) = max(anchor)
),

{% endif %}
-- The matcher's rows that matter: its matches, and what it says of each live item.
verdicts AS MATERIALIZED (
    SELECT
        judged.studio_id, judged.entity, judged.failed_gate IS NULL AS matched,
        {% if trigger.delayed %}
        -- One run takes all the blocks in turn.
        0 AS block, {{ bind.delayed_flows }}::jsonb ->> judged.studio_id AS flow,
        {% else %}
        judged.block, judged.flow,
        {% endif %}
        {% if trigger.repeats %}
        -- Most matches already have their live item, and nothing more is worked out for those.
        CASE
            WHEN NOT {{ among('judged', ['studio_id', 'entity', 'block', 'client_id', 'anchor'], 'described') }}
                THEN {{ findings(trigger, speaks) }}
        END AS findings,
        {% else %}
        {{ findings(trigger, speaks) }} AS findings,
        {% endif %}
        {% if selection != 'trainee' %}
        (judged.studio_id IN (
            SELECT chosen.studio_id FROM {{ selected_studios(selection) }} AS chosen
            WHERE {{ has_history('chosen.studio_id', bind.type) }}
        )) IS TRUE AS has_history,
        {% endif %}
        judged.recovered_if_said, judged.resumed_at, judged.cooldown,
        judged.anchor, judged.type, judged.once, judged.title,
        judged.locale_tag, judged.assignee_mode, judged.assignee_coach_ids, judged.message_body,
        judged.client_id, judged.active, judged.first_name, judged.zone, judged.primary_coach_id, judged.other_coach_ids
    FROM (
        {{ judged(trigger) }}
    ) AS judged
    WHERE judged.failed_gate IS NULL
        {% if trigger.repeats %}
        OR {{ among('judged', ['studio_id', 'entity'], 'live') }}
        {% endif %}
),

-- The matches alone.
matches AS NOT MATERIALIZED (SELECT *, findings[3] #>> '{}' AS raise_gate_if_any FROM verdicts WHERE matched),

-- What each new match means, given its entity's latest episode.
decided AS MATERIALIZED (
    SELECT
        hit.*, latest.episode AS latest_episode, latest.episode > 0 AND latest.resolved_at IS NULL AS ongoing,
        {% if speaks %}
        CASE WHEN hit.findings[4] = 'true' THEN {{ cooled_long_ago('hit', 'latest') }} ELSE FALSE END AS old_news,
        {% endif %}
        {{ action(trigger, 'hit', 'latest') }} AS action
    FROM matches AS hit
    LEFT JOIN {{ latest_episode('hit', none if selection == 'trainee' else code('hit.has_history')) }} AS latest ON TRUE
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
)
{%- if speaks %},
{% set prompt_until = code('NULL' if trigger.swept else bind.prompt_until) %}

-- Those that send a message. Of a swept type's blocks that start together, only the highest does.
announcing AS NOT MATERIALIZED (
    SELECT {% if trigger.swept %}DISTINCT ON (studio_id, entity){% endif %}

        *, block AS step, TRUE AS of_block, FALSE AS follows, FALSE AS old_step, NULL::timestamptz AS not_before,
        {{ bind.swept }}::boolean AS recheck, {{ bind.muted }}::boolean AS muted,
        {{ prompt_until }}::timestamptz AS prompt_until, {{ prompt_until }}::timestamptz IS NOT NULL AS from_call
    FROM starting
    WHERE message_body IS NOT NULL AND flow IS NULL
    ORDER BY studio_id ASC, entity ASC, block DESC
),

-- Those that begin with a flow, as rows of `runs`.
new_runs AS NOT MATERIALIZED (
    SELECT
        studio_id, client_id, type, entity, episode, entity_key, anchor, evidence, metadata, flow,
        old_news AND ((studio_id, flow) IN (
            SELECT node.studio_id, node.flow FROM {{ settings_table('flow_nodes', injected) }} AS node
            WHERE node.studio_id IN (SELECT rules.studio_id FROM rules) AND node.kind = 'message'
        )) IS TRUE AS old_news,
        '' AS next_node, {{ bind.now }}::timestamptz AS due_at, FALSE AS waited,
        {{ bind.muted }}::boolean AS muted, {{ prompt_until }}::timestamptz AS prompt_until
    FROM starting
    WHERE flow IS NOT NULL
)
{%- endif %}
{%- if trigger.swept %},

-- Items that the engine closed, and whose episode matches again.
reopening AS MATERIALIZED (
    SELECT
        {{ brought_up_to_date() }}
    FROM decided AS hit,
        {{ items_of_episode("past.resolved_by IN ('auto', 'settings')") }} AS item
    WHERE hit.action = 'reopen'
        {% if trigger.repeats %}
        AND NOT {{ is_later('hit.anchor', 'item.anchor') }}
        {% endif %}
),

-- Runs that the engine cancelled, whose episode matches again, and that it would not cancel again.
resuming AS MATERIALIZED (
    SELECT run.studio_id, run.id, hit.client_id, hit.findings
    FROM decided AS hit,
        {{ run_of('hit') }} AS run
    WHERE hit.action = 'reopen' AND run.status = 'cancelled' AND run.flow IS NOT NULL
        AND {{ beyond_the_rule(trigger, 'hit.active', 'run.studio_id', 'run.metadata') }} IS NULL
)
{%- endif %}
{%- if trigger.repeats %},

-- Live items whose anchor has moved, either way, or whose entity has moved to another trainee.
following AS MATERIALIZED (
    SELECT
        {{ brought_up_to_date() }},
        {{ is_later('hit.anchor', 'item.anchor') }} AS extended,
        hit.client_id <> item.client_id AS moved,
        -- An import only guessed the anchor, and brought texts of its own.
        item.imported AND item.described_anchor IS NULL AS guessed
    FROM decided AS hit,
        {{ items_of_episode('past.resolved_at IS NULL') }} AS item,
        coalesce(item.described_anchor, item.anchor) AS told
    WHERE hit.ongoing AND (hit.client_id <> item.client_id OR {{ has_moved('hit.anchor', 'item.anchor', 'told') }})
),

-- Live items whose rule is on and no longer matches, each with the reason.
lapsed AS MATERIALIZED (
    SELECT
        item.studio_id, item.id,
        CASE
            WHEN miss.recovered_if_said THEN 'recovered'
            WHEN NOT miss.recovered_if_said THEN 'passed'
            {% if not trigger.dated %}
            WHEN {{ is_later('miss.anchor', 'item.latest_anchor') }}
                THEN CASE WHEN miss.anchor = miss.resumed_at THEN 'ineligible' ELSE 'recovered' END
            {% endif %}
            WHEN miss.entity IS NOT NULL THEN 'passed'
            WHEN NOT {{ among('item', ['studio_id', 'client_id'], '(SELECT * FROM selected_trainees WHERE NOT deleted)') }} THEN 'deleted'
            WHEN NOT {{ among('item', ['studio_id', 'client_id'], 'candidates') }} THEN 'ineligible'
            {% if trigger.entity_source %}
            WHEN (SELECT TRUE FROM {{ one_row(trigger.entity_source, 'item.studio_id', 'item.entity') }} AS dealt_with) THEN 'recovered'
            {% endif %}
            ELSE 'passed'
        END AS resolution
    FROM (
        SELECT * FROM live
        WHERE CASE
            WHEN live.closable AND NOT {{ still_matches('live') }}
            THEN {{ is_judged('live') }}
        END
    ) AS item
    FULL JOIN (
        SELECT DISTINCT ON (studio_id, entity) * FROM verdicts WHERE NOT matched ORDER BY studio_id, entity, block
    ) AS miss ON miss.studio_id = item.studio_id AND miss.entity = item.entity
    WHERE coalesce(item.id, 0) > 0
)
{%- endif %}
{% endmacro %}
