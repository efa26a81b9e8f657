SELECT id, source FROM spotter_private.triggers
WHERE owner_id = {{ bind.slug }} AND (trigger_key = {{ bind.key }} OR id::text = {{ bind.id }})
ORDER BY trigger_key IS DISTINCT FROM {{ bind.key }}
LIMIT 1
