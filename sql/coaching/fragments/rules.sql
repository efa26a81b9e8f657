{# Settings, with every default filled in. This is the one place where a setting is inherited. #}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% from 'coaching/fragments/texts.sql' import title %}
{% from 'coaching/fragments/trainees.sql' import live_studios %}

{# A settings table: as stored or, when `injected`, as it would be after a save. #}
{% macro settings_table(name, injected) %}
{% if injected %}
jsonb_populate_recordset(NULL::spotter_private.{{ code(name) }}, {{ bind[name] }}::jsonb)
{%- else %}
spotter_private.{{ code(name) }}
{%- endif %}
{% endmacro %}

{% macro one_type(entry=bind.entry) %}jsonb_to_record({{ code(entry) }}::jsonb){% endmacro %}

{% macro each_type() %}jsonb_to_recordset({{ bind.catalogue }}::jsonb){% endmacro %}

{#
The rules of `types` in the live ones of `studios`: a row for each block, or one for an automation
with a flow or no blocks, or one from the catalogue where a studio has no automation.
#}
{% macro effective_rules(studios, types, injected=false, all_on=false) %}
SELECT
    studio.*,
    entry.type,
    coalesce(block.ordinal, 0) AS block,
    {% if all_on %}
    TRUE AS enabled,
    {% else %}
    coalesce(automation.enabled, entry.enabled) AND coalesce(block.enabled, TRUE) AS enabled,
    {% endif %}
    coalesce(block.name, automation.name, {{ title('entry.title', 'studio.locale_tag') }}) AS title,
    gauge.threshold,
    gauge.unit,
    gauge.threshold::float8 * CASE gauge.unit
        WHEN 'minutes' THEN interval '1 minute'
        WHEN 'hours' THEN interval '1 hour'
        WHEN 'days' THEN interval '24 hours'
    END AS span,
    coalesce(block.assignee_mode, automation.assignee_mode, 'RESPONSIBLE') AS assignee_mode,
    coalesce(block.assignee_coach_ids, automation.assignee_coach_ids, '{}') AS assignee_coach_ids,
    CASE
        WHEN automation.flow IS NULL AND coalesce(block.notify, automation.notify)
            AND coalesce(block.notify_body, automation.notify_body) ~ '\S'
            THEN coalesce(block.notify_body, automation.notify_body)
    END AS message_body,
    coalesce(block.form_types, automation.form_types) AS form_types,
    coalesce(block.form_ids, automation.form_ids) AS form_ids,
    coalesce(automation.plan_ids, '{}') AS plan_ids,
    coalesce(automation.once, FALSE) AS once,
    coalesce(block.cooldown_days, automation.cooldown_days, entry.cooldown_days)::float8 * interval '24 hours' AS cooldown,
    coalesce(block.count_empty_days, automation.count_empty_days, FALSE) AS count_empty_days,
    coalesce(automation.message_old_lapses, FALSE) AS message_old_lapses,
    automation.days_by_frequency,
    automation.flow
FROM (
    {{ live_studios(studios) }}
    OFFSET 0
) AS studio
CROSS JOIN {{ types }} AS entry (type text, enabled boolean, threshold numeric, unit text, cooldown_days numeric, title jsonb)
LEFT JOIN LATERAL (
    SELECT stored.* FROM {{ settings_table('automations', injected) }} AS stored
    WHERE stored.studio_id = studio.studio_id AND stored.type = entry.type
    LIMIT 1
) AS automation ON TRUE
LEFT JOIN LATERAL (
    SELECT stored.* FROM {{ settings_table('blocks', injected) }} AS stored
    WHERE automation.type IS NOT NULL AND automation.flow IS NULL
        AND stored.studio_id = studio.studio_id AND stored.type = entry.type
    OFFSET 0
) AS block ON TRUE
CROSS JOIN LATERAL (
    SELECT
        coalesce(block.threshold, automation.threshold, entry.threshold) AS threshold,
        coalesce(block.unit, automation.unit, entry.unit) AS unit
) AS gauge
{%- endmacro %}

{# For each type that is on in a selected studio: where, and whether it has flows or messages. #}
{% macro enabled_types(selection) %}
SELECT
    type,
    array_agg(DISTINCT studio_id) AS studio_ids,
    bool_or(flow IS NOT NULL) AS flows,
    bool_or(message_body IS NOT NULL) AS messages
FROM (
    {{ effective_rules(selected_studios(selection), each_type()) }}
) AS effective
WHERE enabled
GROUP BY type
{%- endmacro %}
