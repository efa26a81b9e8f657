{# Why a message that is due is dropped, or a run that is due is cancelled. The two share these. #}
{% from 'coaching/fragments/candidates.sql' import is_judged, still_matches %}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/trainees.sql' import is_deleted, is_muted %}

{# What may object even while the rule is on and matches, and so keeps a cancelled run from resuming. #}
{% macro beyond_the_rule(trigger, active, studio_id, metadata) %}
CASE
    WHEN NOT ({{ code(active) }}) THEN 'the trainee is not active'
    {% if trigger.about %}
    {% set name, key, status = trigger.subject %}
    {% set id = code("(%s ->> '%s')" % (metadata, key)) %}
    WHEN {{ id }} IS NOT NULL AND (
        SELECT subject.status = '{{ code(status) }}' FROM {{ one_row(name, studio_id, id) }} AS subject
    ) IS NOT TRUE THEN 'the {{ code(trigger.about) }} is no longer {{ code(status | lower) }}'
    {% endif %}
END
{%- endmacro %}

{#
`row` has the keys, `from_call`, `recheck` and `facts`. A trainee who is not `present` may be a restore
in progress, which is no objection. It reads `rules` and, if `matched`, `matches`.
#}
{% macro objection(trigger, row, present, active, matched, message=false) %}
CASE
    WHEN NOT ({{ code(present) }}) THEN CASE WHEN {{ is_deleted(row) }} THEN 'the trainee or studio was deleted' END
    WHEN {{ is_muted(row, trigger.swept, message) }} THEN 'the trainee is muted'
    WHEN NOT {{ is_judged(row) }} THEN 'the automation was disabled'
    ELSE coalesce(
        {{ beyond_the_rule(trigger, '%s OR %s.from_call' % (active, row), row ~ '.studio_id', row ~ '.facts') }}
        {%- if matched %},
        CASE WHEN {{ code(row) }}.recheck AND NOT {{ still_matches(row) }} THEN 'the rule no longer matches' END
        {%- endif %}

    )
END
{%- endmacro %}
