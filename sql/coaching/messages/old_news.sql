{# Whether a new episode is old news: its item could have been raised over 48 hours ago. #}
{% from 'coaching/fragments/episodes.sql' import cooldown_end %}
{% from 'coaching/messages/timing.sql' import is_old %}

{# By all that a matcher's `row` says. #}
{% macro matched_long_ago(trigger, row) %}
{% set r = code(row) %}
NOT {{ r }}.message_old_lapses AND coalesce(
    {% if not trigger.swept %}
    {{ is_old(code('(%s::jsonb -> %s.studio_id ->> %s.entity)::timestamptz') % (bind.fell_due, r, r)) }},
    {% endif %}
    {{ is_old(r ~ '.due_at_if_any') }},
    {% if trigger.measure == 'span' and 'days_by_frequency' in matcher(trigger) %}
    -- If it gives no moment, it may have waited for the longest of the days by frequency.
    {{ is_old(r ~ '.anchor') }} - greatest({{ r }}.span, (
        SELECT max(band.value::float8) * interval '24 hours' FROM jsonb_each_text({{ r }}.days_by_frequency) AS band
    )),
    {% elif trigger.measure == 'span' %}
    {{ is_old(r ~ '.anchor') }} - {{ r }}.span,
    {% endif %}
    FALSE
)
{%- if trigger.swept %} AND coalesce({{ is_old(r ~ '.resumed_at') }}, TRUE){% endif %}
{%- if trigger.swept and trigger.needs_plan %}

AND (cardinality({{ r }}.plan_ids) = 0 OR EXISTS (
    -- They held a listed plan back then too.
    SELECT FROM {{ source('subscriptions') }} AS held
    WHERE held.studio_id = {{ r }}.studio_id AND held.client_id = {{ r }}.client_id AND held.plan_id = ANY({{ r }}.plan_ids)
        AND {{ is_old('held.starts_at') }} AND ({{ is_old('held.ends_at') }}) IS NOT TRUE
    OFFSET 0
))
{%- endif %}
{% endmacro %}

{# No cooldown from its `latest` episode has kept `row` back within that time. #}
{% macro cooled_long_ago(row, latest) %}
CASE
    WHEN {{ code(row) }}.cooldown > '0' AND {{ code(latest) }}.episode IS NOT NULL THEN {{ is_old(cooldown_end(row, latest)) }}
    ELSE TRUE
END
{%- endmacro %}
