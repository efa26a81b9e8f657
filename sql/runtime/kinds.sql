SELECT id, owner_id, identifier FROM spotter_private.task_kinds WHERE declared
