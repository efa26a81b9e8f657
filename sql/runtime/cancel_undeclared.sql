SELECT cardinality(spotter_private.cancel_tasks(ARRAY(
    SELECT task.id FROM spotter_private.queue AS task
    WHERE task.kind_id = ANY(ARRAY(
        SELECT kind.id FROM spotter_private.task_kinds AS kind
        WHERE kind.owner_id = {{ bind.slug }} AND NOT kind.declared
    ))
)))
