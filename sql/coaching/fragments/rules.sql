{#
The effective automations of the live studios in scope: one row for each block, or one for an
automation with a flow or no blocks, or one from the catalogue where a studio has no automation.
Covers `trigger` if there is one, else every type in `catalogue`.
#}
{% from 'coaching/fragments/settings.sql' import settings with context %}
SELECT
    studio.*,
    entry.type,
    coalesce(block.ordinal, 0) AS block,
    {% if all_on %}
    TRUE AS enabled,
    {% else %}
    coalesce(automation.enabled, entry.enabled) AND coalesce(block.enabled, TRUE) AS enabled,
    {% endif %}
    coalesce(block.name, automation.name, entry.title ->> studio.locale) AS title,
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
    automation.days_by_frequency,
    automation.flow
FROM (
    {% include 'coaching/fragments/studios.sql' %}
    OFFSET 0
) AS studio
{% if trigger is defined %}
CROSS JOIN jsonb_to_record({{ bind.entry }}::jsonb)
{% else %}
CROSS JOIN jsonb_to_recordset({{ bind.catalogue }}::jsonb)
{% endif %}
    AS entry (type text, enabled boolean, threshold numeric, unit text, title jsonb)
LEFT JOIN LATERAL (
    SELECT stored.* FROM {{ settings('automations') }} AS stored
    WHERE stored.studio_id = studio.studio_id AND stored.type = entry.type
    LIMIT 1
) AS automation ON TRUE
LEFT JOIN LATERAL (
    SELECT stored.* FROM {{ settings('blocks') }} AS stored
    WHERE automation.type IS NOT NULL AND automation.flow IS NULL
        AND stored.studio_id = studio.studio_id AND stored.type = entry.type
    OFFSET 0
) AS block ON TRUE
CROSS JOIN LATERAL (
    SELECT
        coalesce(block.threshold, automation.threshold, entry.threshold) AS threshold,
        coalesce(block.unit, automation.unit, entry.unit) AS unit
) AS gauge
