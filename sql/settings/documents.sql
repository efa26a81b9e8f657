SELECT document FROM spotter_private.automations
WHERE {{ bind.studio_ids }}::text[] IS NULL OR studio_id = ANY({{ bind.studio_ids }})
ORDER BY studio_id, type
