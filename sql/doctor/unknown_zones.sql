{% from 'coaching/fragments/lookups.sql' import known_zone %}
SELECT used.holder, used.zone, used.uses, used.example[1] AS studio_id, used.example[2] AS id
FROM (
    SELECT 'studio' AS holder, timezone AS zone, count(*) AS uses, min(ARRAY[NULL, id]) AS example
    FROM {{ source('studios') }} AS studio
    WHERE deleted_at IS NULL AND timezone <> ''
    GROUP BY timezone
    UNION ALL
    SELECT 'trainee', timezone, count(*), min(ARRAY[studio_id, id])
    FROM {{ source('clients') }} AS client
    WHERE deleted_at IS NULL AND timezone <> ''
    GROUP BY timezone
) AS used
WHERE {{ known_zone('used.zone') }} IS NULL
ORDER BY used.holder ASC, used.uses DESC, used.zone ASC
LIMIT 50
