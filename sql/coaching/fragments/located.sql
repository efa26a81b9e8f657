{#
The trainees in scope with their zone, their calendar and all of the `facts`. A sweep stages this
once for all its triggers, and then works out each per-trainee fact only for the studios that use
it. Every other path inlines it.
#}
{% from 'coaching/fragments/scope.sql' import wide with context %}
{% set calendar = ('today', 'today_start', 'yesterday_start', 'week_start', 'last_week_start') %}
{% macro in_zone(column, zone) %}
{% set today %}({{ bind.now }}::timestamptz AT TIME ZONE {{ code(zone) }})::date{% endset %}
{% if column == 'today' %}{{ today }}
{%- elif column == 'today_start' %}spotter.day_start({{ today }}, {{ code(zone) }})
{%- elif column == 'yesterday_start' %}spotter.day_start({{ today }} - 1, {{ code(zone) }})
{%- elif column == 'week_start' %}spotter.day_start(spotter.sunday({{ today }}), {{ code(zone) }})
{%- else %}spotter.day_start(spotter.sunday({{ today }}) - 7, {{ code(zone) }})
{%- endif %}
{% endmacro %}
SELECT * FROM (
    SELECT
        trainee.*,
        coalesce(trainee.own_zone, studio.studio_zone) AS zone,
        {# Zone arithmetic is slow, so it is done once for all who share their studio's zone. #}
        {% for column in calendar %}
        CASE
            WHEN trainee.own_zone <> studio.studio_zone THEN {{ in_zone(column, 'trainee.own_zone') }}
            ELSE studio.{{ code(column) }}
        END AS {{ code(column) }}{% if not loop.last %},{% endif %}

        {% endfor %}
    FROM (
        {% with facts = facts.grouped %}{% include 'coaching/fragments/trainees.sql' %}{% endwith %}
        OFFSET 0
    ) AS trainee
    {% if wide %}FULL {% endif %}JOIN (
        SELECT
            live.*
            {% for column in calendar %}
            , {{ in_zone(column, 'live.studio_zone') }} AS {{ code(column) }}
            {% endfor %}
        FROM (
            {% include 'coaching/fragments/studios.sql' %}
            OFFSET 0
        ) AS live
        OFFSET 0
    ) AS studio ON studio.studio_id = trainee.studio_id
    WHERE coalesce(trainee.is_trainee, FALSE)
    OFFSET 0
) AS c
{% for fact in facts.per_trainee %}
LEFT JOIN LATERAL (
    SELECT * FROM (
        {% include 'facts/' ~ fact ~ '.sql' %}

    ) AS fact
    {% if staging %}
    WHERE (c.active OR {{ bind['anyone_for_' ~ fact] }}::boolean)
        AND c.studio_id = ANY({{ bind['studios_using_' ~ fact] }}::text[])
    {% endif %}
    OFFSET 0
) AS {{ code('fact_' ~ fact) }} ON TRUE
{% endfor %}
