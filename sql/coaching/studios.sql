{% from 'coaching/fragments/rules.sql' import enabled_types %}

-- name: find
-- The named studios, or all, and whether each is live.
SELECT id, deleted_at IS NULL AS live FROM {{ source('studios') }} AS studio
WHERE {{ bind.studio_ids }}::text[] IS NULL OR id = ANY({{ bind.studio_ids }})
ORDER BY id

-- name: enabled_types
-- Where each type of the catalogue is on.
{{ enabled_types(selection) }}
