{# The live studios in scope. #}
{% from 'coaching/fragments/scope.sql' import studio_ids with context %}
{% from 'coaching/fragments/lookups.sql' import known_zone %}
SELECT
    chosen.studio_id,
    coalesce({{ known_zone('studio.timezone') }}, 'UTC') AS studio_zone,
    CASE WHEN lower(studio.locale) LIKE 'en%' THEN 'en' ELSE 'he' END AS locale
FROM {{ studio_ids() }} AS chosen,
    LATERAL (
        SELECT found.timezone, found.locale FROM {{ source('studios') }} AS found
        WHERE found.id = chosen.studio_id AND found.deleted_at IS NULL
        LIMIT 1
    ) AS studio
