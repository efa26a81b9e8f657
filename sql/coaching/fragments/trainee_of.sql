{# The trainee of another row (a run, a message), with their studio's zone and locale. No row if either is gone. #}

{% macro trainee_of(row) %}
{% set scope, facts, studio_id = 'trainees', (), code(row ~ '.studio_id') %}
{% set listed %}(SELECT {{ studio_id }}, {{ code(row) }}.client_id, NULL::text AS subject_id){% endset %}
LATERAL (
    SELECT found.*, coalesce(found.own_zone, studio.studio_zone) AS zone, studio.locale
    FROM (
        {% include 'coaching/fragments/trainees.sql' %}
    ) AS found, (
        {% include 'coaching/fragments/studios.sql' %}
    ) AS studio
    WHERE NOT found.deleted
    LIMIT 1
)
{%- endmacro %}
