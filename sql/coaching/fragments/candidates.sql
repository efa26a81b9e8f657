{# What a matcher runs on, and how its matches judge something that was raised earlier. #}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/rules.sql' import effective_rules, one_type %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% from 'coaching/fragments/trainees.sql' import studios_with_calendar, trainees_of %}

{% macro holds_plan() %}
(rules.any_plan OR (
    SELECT TRUE FROM {{ source('subscriptions') }} AS held
    WHERE held.studio_id = trainee.studio_id AND held.client_id = trainee.client_id
        AND held.status = 'ACTIVE' AND held.plan_id = ANY(rules.plan_ids)
        AND held.starts_at <= rules.now AND coalesce(held.ends_at > rules.now, TRUE)
    LIMIT 1
))
{%- endmacro %}

{% macro in_good_standing(trigger, row='trainee') %}
{{ code(('%s.active' if trigger.trainees == 'active' else 'NOT %s.deleted') % row) }}
{%- endmacro %}

{# This and the next two are about a row `trainee` under a row `rules`. #}
{% macro mute_end(type) %}
greatest((trainee.mute_ends ->> {{ type }}::text)::timestamptz, (trainee.mute_ends ->> '*')::timestamptz)
{%- endmacro %}

{% macro is_eligible(trigger, type) %}
rules.enabled AND {{ in_good_standing(trigger) }}
{%- if trigger.swept %}

    AND (trainee.mute_ends IS NULL OR coalesce({{ mute_end(type) }} <= rules.now, TRUE))
{%- endif %}
{%- if trigger.needs_plan %}

    AND {{ holds_plan() }}
{%- endif %}
{% endmacro %}

{# A return that this very sweep is about to note counts already. #}
{% macro resumed_at(type) %}
greatest(
    CASE WHEN trainee.was_away AND trainee.active THEN rules.now ELSE trainee.last_returned_at END,
    CASE WHEN trainee.mute_ends IS NOT NULL THEN {{ mute_end(type) }} END
)
{%- endmacro %}

{% macro timed_rules(studios, types, injected=false, all_on=false) %}
SELECT
    effective.*, cardinality(effective.plan_ids) = 0 AS any_plan,
    {{ bind.now }}::timestamptz AS now, {{ bind.now }}::timestamptz - effective.span AS cutoff
FROM (
    {{ effective_rules(studios, types, injected, all_on) }}
) AS effective
{%- endmacro %}

{% macro rules_of_type(selection, injected=false, all_on=false) %}
-- Each studio's settings for this type: a row for each block.
rules AS MATERIALIZED (
    {{ timed_rules(selected_studios(selection), one_type(), injected, all_on) }}
),

-- Those that are switched on.
enabled_rules AS NOT MATERIALIZED (SELECT * FROM rules WHERE enabled)
{%- endmacro %}

{#
The CTEs `rules`, `enabled_rules`, `selected_trainees` and `candidates`. With `explaining`, those who
are not eligible are kept too, and `ineligible` names the first gate that stops each.
#}
{% macro candidates(trigger, selection, listed=none, injected=false, all_on=false, explaining=false) %}
{% set muted_until = mute_end(bind.type) %}
{{ rules_of_type(selection, injected, all_on) }},

-- The trainees, with their calendar and the facts that this matcher uses.
selected_trainees AS {{ code('MATERIALIZED ' if compares_trainees(trigger) else '') }}(
    SELECT found.* FROM (
        {{ studios_with_calendar(selected_studios(selection)) }}
    ) AS studio,
    LATERAL (
        {% if compares_trainees(trigger) %}
        {{ trainees_of('studio', 'studios', facts_of(trigger)) }}
        {% else %}
        {{ trainees_of('studio', selection, facts_of(trigger), listed) }}
        {% endif %}
        OFFSET 0
    ) AS found
    OFFSET 0
),

-- What the matcher reads: each eligible trainee, once for each enabled block.
candidates AS NOT MATERIALIZED (
    SELECT
        *,
        {% if explaining %}
        CASE
            WHEN NOT rules.enabled THEN 'off'
            WHEN NOT ({{ in_good_standing(trigger) }}) THEN CASE
                WHEN trainee.deleted THEN 'deleted'
                WHEN trainee.status = 'FROZEN' THEN 'frozen'
                ELSE 'not active'
            END
            WHEN {{ muted_until }} > rules.now
                THEN 'muted' || coalesce(to_char(nullif({{ muted_until }}, 'infinity') AT TIME ZONE trainee.zone, '" until" FMDD FMMonth'), '')
            {% if trigger.needs_plan %}
            WHEN {{ holds_plan() }} IS NOT TRUE THEN 'holds none of the listed plans'
            {% endif %}
        END AS ineligible,
        {% endif %}
        {{ resumed_at(bind.type) }} AS resumed_at
    FROM selected_trainees AS trainee
    JOIN rules USING (studio_id)
    {% if not explaining %}
    WHERE {{ is_eligible(trigger, bind.type) }}
    {% endif %}
)
{%- endmacro %}

{# The matcher as written. One that compares trainees is given one studio and block at a time. #}
{% macro matcher_rows(trigger) %}
{% if compares_trainees(trigger) %}
SELECT within.* FROM rules AS one,
    LATERAL (
        WITH candidates AS (SELECT * FROM candidates WHERE studio_id = one.studio_id AND block = one.block)

        SELECT * FROM (
            {{ matcher(trigger) }}
        ) AS matcher
    ) AS within
{%- else %}
{{ matcher(trigger) }}
{%- endif %}
{% endmacro %}

{# The matcher's rows. Where it lacks an optional column, that name finds the outer null. #}
{% macro judged(trigger) %}
SELECT complete.*
FROM (SELECT NULL::text AS raise_gate, NULL::boolean AS recovered, NULL::timestamptz AS due_at) AS optional,
    LATERAL (
        SELECT matcher.*, {{ code('matcher.' if trigger.raise_gate else '') }}raise_gate AS raise_gate_if_any, recovered AS recovered_if_said,
            due_at AS due_at_if_any
        FROM (
            {{ matcher_rows(trigger) }}
        ) AS matcher
    ) AS complete
{%- endmacro %}

{# The CTE `matches`, for a check that raises nothing. #}
{% macro plain_matches(trigger) %}
-- What the matcher still matches.
matches AS MATERIALIZED (
    SELECT judged.studio_id, judged.entity, judged.block
    FROM (
        {{ matcher_rows(trigger) }}
    ) AS judged
    WHERE judged.failed_gate IS NULL
)
{%- endmacro %}

{#
`automation` names the columns that tell automations apart. After a switch between blocks and a flow, a block may have
no rule left. Any rule of the automation then speaks for it.
#}
{% macro by_its_rule(row, relation, automation, more=[]) %}
(
    {{ among(row, automation + more + ['block'], relation) }}
    OR (NOT {{ among(row, automation + ['block'], 'rules') }} AND {{ among(row, automation + more, relation) }})
)
{%- endmacro %}

{% macro is_judged(row) %}{{ by_its_rule(row, 'enabled_rules', ['studio_id']) }}{% endmacro %}

{% macro still_matches(row) %}{{ by_its_rule(row, 'matches', ['studio_id'], ['entity']) }}{% endmacro %}
