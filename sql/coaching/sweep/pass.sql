{# Several matchers in one pass: the trainees of the row `studio` are read once, and each of its rules looks them over. #}
{% from 'coaching/fragments/candidates.sql' import in_good_standing, is_eligible, resumed_at, timed_rules %}
{% from 'coaching/fragments/rules.sql' import each_type %}
{% from 'coaching/fragments/selection.sql' import WIDE %}
{% from 'coaching/fragments/trainees.sql' import trainees_of %}

{# What the screen reads of a rule, and what it works out only for a matcher that mentions it. #}
{% set ALWAYS = ('type', 'block', 'enabled', 'now', 'any_plan', 'plan_ids', 'once', 'cooldown') %}
{% set IF_MENTIONED = (
    'threshold', 'unit', 'span', 'cutoff', 'count_empty_days', 'days_by_frequency', 'form_types', 'form_ids',
    'title', 'locale', 'locale_tag', 'studio_zone'
) %}

{% macro type_of(trigger) %}'{{ code(trigger.type) }}'{% endmacro %}

{% macro rule_columns(triggers) %}rules.{{ code((ALWAYS + mentioned(IF_MENTIONED, *triggers)) | join(', rules.')) }}{% endmacro %}

{#
Each of a rule's values is a parameter of the scan, so no trainee is joined to it. Where the matcher
has no `raise_gate`, that name finds the rule's null.
#}
{% macro matches_of(trigger) %}
SELECT hit.*, rules.type, rules.block, {{ code('TRUE' if trigger.repeats else 'FALSE') }} AS repeats, rules.once, rules.cooldown
FROM (SELECT *, NULL::text AS raise_gate FROM enabled_rules) AS rules,
    LATERAL (
        WITH candidates AS NOT MATERIALIZED (
            SELECT trainee.*, {{ rule_columns([trigger]) }},
                {{ resumed_at(type_of(trigger)) }} AS resumed_at
            FROM selected_trainees AS trainee
            WHERE {{ is_eligible(trigger, type_of(trigger)) }}
        )

        SELECT client_id, primary_coach_id, other_coach_ids, entity::text, anchor::timestamptz, raise_gate::text
        FROM (
            {{ matcher(trigger) }}
        ) AS judged
        WHERE failed_gate IS NULL
    ) AS hit
WHERE rules.type = {{ type_of(trigger) }}
{%- endmacro %}

{# A row with no trainee, whose anchor is the time at which it was read. #}
{% macro tick() %}SELECT NULL::text, NULL::text, NULL::text[], NULL::text, clock_timestamp(), NULL::text, NULL::text, NULL::int, NULL::boolean, NULL::boolean, NULL::interval{% endmacro %}

{# The CTEs `rules`, `enabled_rules`, `selected_trainees` and `findings`. #}
{% macro every_matcher(triggers, selection, all_on) %}
{% set facts, needed = facts_of(*triggers), namespace(where={}) %}
{% for name in facts.per_trainee %}
{% set by_its_users %}
{% for trigger in triggers if name in facts_of(trigger).per_trainee %}
{{ code('' if loop.first else 'OR ') }}({{ in_good_standing(trigger, 'c') }} AND EXISTS (SELECT FROM enabled_rules WHERE type = {{ type_of(trigger) }}))
{% endfor %}
{% endset %}
{% set needed.where = dict(needed.where, **{name: by_its_users.strip()}) %}
{% endfor %}
-- The studio's settings: a row for each type and block.
rules AS MATERIALIZED (
    SELECT {{ rule_columns(triggers) }} FROM (
        {{ timed_rules('(SELECT studio.studio_id)', each_type(), all_on=all_on) }}
    ) AS rules
),

-- Those that are switched on.
enabled_rules AS NOT MATERIALIZED (SELECT * FROM rules WHERE enabled),

-- Its trainees, with their calendar and the facts that those rules use.
selected_trainees AS MATERIALIZED (
    {{ trainees_of('studio', selection, facts, needed=needed.where) }}
),

-- What every rule matches. Ticks of the clock between the matchers tell what each costs.
findings (client_id, primary_coach_id, other_coach_ids, entity, anchor, raise_gate_if_any, type, block, repeats, once, cooldown) AS NOT MATERIALIZED (
    {{ tick() }}
    FROM (SELECT count(*) FROM selected_trainees) AS all_read
    {% for trigger in triggers %}
    UNION ALL
    {{ matches_of(trigger) }}
    {% if selection in WIDE %}
    UNION ALL
    {{ tick() }}
    {% endif %}
    {% endfor %}
)
{%- endmacro %}
