{# How the rules judge something raised earlier. `row` has studio_id, entity and block. #}
{% from 'coaching/fragments/lookups.sql' import among %}

{# After a switch between blocks and a flow, a block may have no rule left; any rule then speaks for it. #}
{% macro by_its_rule(row, relation, columns) %}
(
    {{ among(row, columns + ['block'], relation) }}
    OR (NOT {{ among(row, ['studio_id', 'block'], 'rules') }} AND {{ among(row, columns, relation) }})
)
{%- endmacro %}

{% macro is_judged(row) %}{{ by_its_rule(row, 'enabled_rules', ['studio_id']) }}{% endmacro %}

{% macro still_matches(row) %}{{ by_its_rule(row, 'matches', ['studio_id', 'entity']) }}{% endmacro %}

{# The CTE `matches`, for a re-check that raises nothing. #}
{% macro plain_matches(matcher) %}
matches AS MATERIALIZED (
    SELECT judged.studio_id, judged.entity, judged.block
    FROM (
{{ matcher }}
    ) AS judged
    WHERE judged.failed_gate IS NULL
)
{%- endmacro %}
