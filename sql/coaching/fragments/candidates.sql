{#
The CTEs `rules`, `enabled_rules` and `candidates`, which every matcher runs on: each eligible
trainee in scope, once for each enabled block. With `explaining` the rest are kept too, and
`ineligible` names the first gate that stops each.
#}
{% set holds_plan %}
(cardinality(rules.plan_ids) = 0 OR (
        SELECT TRUE FROM {{ source('subscriptions') }} AS held
        WHERE held.studio_id = trainee.studio_id AND held.client_id = trainee.client_id
            AND held.status = 'ACTIVE' AND held.plan_id = ANY(rules.plan_ids)
            AND held.starts_at <= rules.now AND coalesce(held.ends_at > rules.now, TRUE)
        LIMIT 1
    ))
{%- endset %}
{% set in_good_standing %}
{% if trigger.trainees == 'active' %}trainee.active{% else %}NOT trainee.deleted{% endif %}
{% endset %}
rules AS MATERIALIZED (
    SELECT
        effective.*,
        {{ bind.now }}::timestamptz AS now,
        {{ bind.now }}::timestamptz - effective.span AS cutoff,
        {% if scope in ('studios', 'slice') %}
        {# Spares a studio's first sweep a look-up for each match. min() is sure to use the index. #}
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
        {% include 'coaching/fragments/rules.sql' %}
    ) AS effective
),

enabled_rules AS NOT MATERIALIZED (SELECT * FROM rules WHERE enabled),

candidates AS NOT MATERIALIZED (
    SELECT
        *{% if explaining %},
        CASE
            WHEN NOT rules.enabled THEN 'off'
            WHEN NOT ({{ in_good_standing }}) THEN CASE
                WHEN trainee.deleted THEN 'deleted'
                WHEN trainee.status = 'FROZEN' THEN 'frozen'
                ELSE 'not active'
            END
            {% if trigger.needs_plan %}
            WHEN {{ holds_plan }} IS NOT TRUE THEN 'holds none of the listed plans'
            {% endif %}
        END AS ineligible
        {% endif %}

    {% if staged %}
    FROM pg_temp.spotter_trainees AS trainee
    {% else %}
    FROM (
        {% with facts = facts_of(matcher), staging = false %}{% include 'coaching/fragments/located.sql' %}{% endwith %}
        OFFSET 0
    ) AS trainee
    {% endif %}
    JOIN rules USING (studio_id)
    {% if not explaining %}
    WHERE rules.enabled AND {{ in_good_standing }}{% if trigger.needs_plan %} AND {{ holds_plan }}{% endif %}

    {% endif %}
)
