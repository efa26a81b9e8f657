{# What a matcher runs on, and how its matches judge something that was raised earlier. #}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/rules.sql' import effective_rules, one_type %}
{% from 'coaching/fragments/selection.sql' import WIDE, selected_studios %}
{% from 'coaching/fragments/trainees.sql' import trainees_with_facts %}

{% macro holds_plan() %}
(cardinality(rules.plan_ids) = 0 OR (
    SELECT TRUE FROM {{ source('subscriptions') }} AS held
    WHERE held.studio_id = trainee.studio_id AND held.client_id = trainee.client_id
        AND held.status = 'ACTIVE' AND held.plan_id = ANY(rules.plan_ids)
        AND held.starts_at <= rules.now AND coalesce(held.ends_at > rules.now, TRUE)
    LIMIT 1
))
{%- endmacro %}

{#
The CTEs `rules`, `enabled_rules`, `selected_trainees` and `candidates`. With `staged`, the trainees come from the
sweep's temporary table. With `explaining`, those who are not eligible are kept too, and
`ineligible` names the first gate that stops each.
#}
{% macro candidates(trigger, selection, listed=none, staged=false, injected=false, all_on=false, explaining=false) %}
{% set in_good_standing = code('trainee.active' if trigger.trainees == 'active' else 'NOT trainee.deleted') %}
{% set mute_end %}greatest((trainee.mute_ends ->> {{ bind.type }}::text)::timestamptz, (trainee.mute_ends ->> '*')::timestamptz){% endset %}
-- Each studio's settings for this type: a row for each block.
rules AS MATERIALIZED (
    SELECT
        effective.*,
        {{ bind.now }}::timestamptz AS now,
        {{ bind.now }}::timestamptz - effective.span AS cutoff,
        {% if selection in WIDE %}
        -- Spares a studio's first sweep a look-up for each match. min() is sure to use the index.
        coalesce(
            (
                SELECT min(past.entity) FROM spotter_private.items AS past
                WHERE past.studio_id = effective.studio_id AND past.type = effective.type
            ),
            (
                SELECT min(past.entity) FROM spotter_private.runs AS past
                WHERE past.studio_id = effective.studio_id AND past.type = effective.type
            )
        ) IS NOT NULL AS has_history
        {% else %}
        TRUE AS has_history
        {% endif %}
    FROM (
        {{ effective_rules(selected_studios(selection), one_type(), injected, all_on) }}
    ) AS effective
),

-- Those that are switched on.
enabled_rules AS NOT MATERIALIZED (SELECT * FROM rules WHERE enabled),

-- The trainees, with their calendar and the facts that this matcher uses.
{% if staged %}
selected_trainees AS NOT MATERIALIZED (SELECT * FROM pg_temp.spotter_trainees),
{% else %}
selected_trainees AS (
    {{ trainees_with_facts(selection, facts_of(trigger), listed) }}
    OFFSET 0
),
{% endif %}

-- What the matcher reads: each eligible trainee, once for each enabled block.
candidates AS NOT MATERIALIZED (
    SELECT
        *,
        {% if explaining %}
        CASE
            WHEN NOT rules.enabled THEN 'off'
            WHEN NOT ({{ in_good_standing }}) THEN CASE
                WHEN trainee.deleted THEN 'deleted'
                WHEN trainee.status = 'FROZEN' THEN 'frozen'
                ELSE 'not active'
            END
            WHEN {{ mute_end }} > rules.now
                THEN 'muted' || coalesce(to_char(nullif({{ mute_end }}, 'infinity') AT TIME ZONE trainee.zone, '" until" FMDD FMMonth'), '')
            {% if trigger.needs_plan %}
            WHEN {{ holds_plan() }} IS NOT TRUE THEN 'holds none of the listed plans'
            {% endif %}
        END AS ineligible,
        {% endif %}
        -- A return that this very sweep is about to note counts already.
        greatest(
            CASE WHEN trainee.was_away AND trainee.active THEN rules.now ELSE trainee.last_returned_at END,
            CASE WHEN trainee.mute_ends IS NOT NULL THEN {{ mute_end }} END
        ) AS resumed_at
    FROM selected_trainees AS trainee
    JOIN rules USING (studio_id)
    {% if not explaining %}
    WHERE rules.enabled AND {{ in_good_standing }}
        {% if trigger.swept %}
        AND (trainee.mute_ends IS NULL OR coalesce({{ mute_end }} <= {{ bind.now }}::timestamptz, TRUE))
        {% endif %}
        {% if trigger.needs_plan %}
        AND {{ holds_plan() }}
        {% endif %}
    {% endif %}
)
{%- endmacro %}

{# The matcher's rows. Where it lacks an optional column, that name finds the outer null. #}
{% macro judged(trigger) %}
SELECT complete.*
FROM (SELECT NULL::text AS raise_gate, NULL::boolean AS recovered) AS optional,
    LATERAL (
        SELECT matcher.*, {{ code('matcher.' if trigger.raise_gate else '') }}raise_gate AS raise_gate_if_any, recovered AS recovered_if_said
        FROM (
            {{ matcher(trigger) }}
        ) AS matcher
    ) AS complete
{%- endmacro %}

{# The CTE `matches`, for a check that raises nothing. #}
{% macro plain_matches(trigger) %}
-- What the matcher still matches.
matches AS MATERIALIZED (
    SELECT judged.studio_id, judged.entity, judged.block
    FROM (
        {{ matcher(trigger) }}
    ) AS judged
    WHERE judged.failed_gate IS NULL
)
{%- endmacro %}

{#
`row` has studio_id, entity and block. After a switch between blocks and a flow, a block may have
no rule left. Any rule of the automation then speaks for it.
#}
{% macro by_its_rule(row, relation, columns) %}
(
    {{ among(row, columns + ['block'], relation) }}
    OR (NOT {{ among(row, ['studio_id', 'block'], 'rules') }} AND {{ among(row, columns, relation) }})
)
{%- endmacro %}

{% macro is_judged(row) %}{{ by_its_rule(row, 'enabled_rules', ['studio_id']) }}{% endmacro %}

{% macro still_matches(row) %}{{ by_its_rule(row, 'matches', ['studio_id', 'entity']) }}{% endmacro %}
