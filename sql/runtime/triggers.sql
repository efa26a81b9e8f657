SELECT id, owner_id, source, trigger_key, definition, next_bucket
FROM spotter_private.triggers
WHERE coalesce(owner_id = {{ bind.slug }}, TRUE)
ORDER BY owner_id, id
