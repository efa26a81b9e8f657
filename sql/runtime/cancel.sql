SELECT spotter_private.cancel_tasks(ARRAY[{{ bind.id }}::bigint])
