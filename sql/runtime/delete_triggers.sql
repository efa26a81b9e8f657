DELETE FROM spotter_private.triggers WHERE id = ANY({{ bind.ids }}::bigint[])
RETURNING trigger_key, definition, next_bucket
