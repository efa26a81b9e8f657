-- True if there are items or settings, and these sources have none of their studios.
WITH known AS (
    SELECT studio_id FROM spotter_private.automations
    UNION
    SELECT studio_id FROM spotter_private.items WHERE resolved_at IS NULL
)

SELECT EXISTS (SELECT FROM known) AND NOT EXISTS (
    SELECT FROM {{ source('studios') }} AS studio WHERE studio.id IN (SELECT known.studio_id FROM known)
)
