{#
The engine's statements must stay linear when statistics are stale or missing, so they use only
forms for which PostgreSQL has no quadratic plan: index look-ups, hashed sets and FULL JOIN.
#}

{# One row of a source by its id. LIMIT keeps it an index look-up. #}
{% macro one_row(name, studio_id, id) %}
LATERAL (
    SELECT found.* FROM {{ source(name) }} AS found
    WHERE found.studio_id = {{ code(studio_id) }} AND found.id = {{ code(id) }}
    LIMIT 1
)
{%- endmacro %}

{# Set membership. IS TRUE keeps it a hashed subplan, where a join might be a nested loop. #}
{% macro among(alias, columns, relation) %}
(({{ columns_of(alias, columns) }}) IN (
    SELECT {{ columns_of('member', columns) }} FROM {{ code(relation) }} AS member
)) IS TRUE
{%- endmacro %}

{% macro columns_of(alias, columns) %}
{% for column in columns %}{{ code(alias ~ '.' ~ column) }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# A time zone if it is an IANA name, else null. #}
{% macro known_zone(name) %}
CASE
    WHEN {{ code(name) }} IS NULL THEN NULL
    {# AT TIME ZONE would read these four as abbreviations, with no summer time. #}
    WHEN {{ code(name) }} IN ('CET', 'MET') THEN 'Europe/Brussels'
    WHEN {{ code(name) }} = 'EET' THEN 'Europe/Athens'
    WHEN {{ code(name) }} = 'WET' THEN 'Europe/Lisbon'
    WHEN EXISTS (SELECT FROM spotter_private.zones AS known WHERE known.name = {{ code(name) }})
        THEN {{ code(name) }}
END
{%- endmacro %}
