{#
The trainees in scope, each with their active coaches and the named `facts`.
#}
{% from 'coaching/fragments/scope.sql' import wide, in_scope, listed_trainees, trainee_rows with context %}
{% from 'coaching/fragments/lookups.sql' import known_zone, one_row %}
{% set attach %}{% if wide %}FULL JOIN{% else %}LEFT JOIN LATERAL{% endif %}{% endset %}
{% macro is_active_coach(row) %}
EXISTS (
    SELECT FROM {{ source('coaches') }} AS coach
    WHERE coach.studio_id = {{ code(row) }}.studio_id AND coach.id = {{ code(row) }}.coach_id AND coach.active
    {% if wide %}
        AND coach.studio_id = ANY({{ bind.studio_ids }}::text[])
    {% endif %}
)
{%- endmacro %}
SELECT * FROM (
    SELECT
        TRUE AS is_trainee,
        person.studio_id, person.id AS client_id,
        {% if wide %}NULL::text{% else %}listed.subject_id{% endif %} AS subject_id,
        person.deleted_at IS NOT NULL AS deleted,
        person.deleted_at IS NULL AND coalesce(person.status = 'ACTIVE', FALSE) AS active,
        person.last_seen_at, person.created_at, person.birth_date,
        person.first_name, person.last_name, person.status,
        {{ known_zone('person.timezone') }} AS own_zone,
        CASE WHEN {{ is_active_coach('person') }} THEN person.coach_id END AS primary_coach_id
    {% if wide %}
    FROM {{ source('clients') }} AS person
    WHERE {{ in_scope('person', 'id') }}
    {% else %}
    FROM {{ listed_trainees() }} AS listed, {{ one_row('clients', 'listed.studio_id', 'listed.client_id') }} AS person
    {% endif %}
) AS client
{{ attach }} (
    SELECT studio_id, client_id, array_agg(coach_id ORDER BY assigned_at, coach_id) AS other_coach_ids
    FROM {{ trainee_rows('client_coaches') }} AS assignment
    WHERE {{ is_active_coach('assignment') }} IS TRUE
    GROUP BY studio_id, client_id
) AS team USING (studio_id, client_id)
{% for fact in facts %}
{{ attach }} (
    {% include 'facts/' ~ fact ~ '.sql' %}

) AS {{ code('fact_' ~ fact) }} USING (studio_id, client_id)
{% endfor %}
{# A plain IS NOT NULL would let the planner turn the full joins into nested loops. #}
WHERE coalesce(client.is_trainee, FALSE)
