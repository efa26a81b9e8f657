{# Finding things by the names that people know them by. #}

{% macro full_name(client) %}
btrim(concat_ws(' ', {{ code(client) }}.first_name, {{ code(client) }}.last_name))
{%- endmacro %}

{#
A page of the caller's rows, which have an `id` and a `name`, that hold every word of a search.
The one whose id was typed comes first. A row that a source repeats is given once.
#}
{% macro found_by_name() %}
SELECT DISTINCT ON (inexact, sort_name, id) * FROM (
    SELECT named.*, id <> {{ bind.search }}::text AS inexact, lower(coalesce(name, '')) AS sort_name
    FROM (
        {{ caller() }}
    ) AS named
    WHERE concat_ws(' ', name, id) COLLATE "default" ILIKE ALL({{ bind.patterns }}::text[])
) AS found
WHERE {{ bind.after_id }}::text IS NULL
    OR (inexact, sort_name, id) > ({{ bind.after_inexact }}::boolean, {{ bind.after_sort_name }}::text, {{ bind.after_id }})
ORDER BY inexact, sort_name, id
LIMIT {{ bind.limit }}::bigint
{%- endmacro %}

{# What is shown of a trainee. A time that is no real one, such as infinity, is null. #}
{% macro trainees_shown() %}
SELECT
    id, {{ full_name('client') }} AS name, status, coach_id,
    {% for moment in ('last_seen_at', 'created_at') %}
    CASE WHEN spotter.local_date({{ code(moment) }}, 'UTC') IS NOT NULL THEN {{ code(moment) }} END AS {{ code(moment) }},
    {% endfor %}
    deleted_at IS NOT NULL AS deleted
FROM {{ source('clients') }} AS client
WHERE studio_id = {{ bind.studio_id }}
{%- endmacro %}
