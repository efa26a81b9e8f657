SELECT id FROM {{ source('studios') }} AS studio
WHERE (deleted_at IS NULL OR {{ bind.deleted_too }}::boolean)
    AND ({{ bind.studio_ids }}::text[] IS NULL OR id = ANY({{ bind.studio_ids }}))
ORDER BY id
