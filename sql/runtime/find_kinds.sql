SELECT array_agg(id) FROM spotter_private.task_kinds
WHERE coalesce(owner_id = {{ bind.app }}, TRUE) AND coalesce(identifier = {{ bind.task }}, TRUE)
