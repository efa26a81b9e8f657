SELECT spotter_private.requeue_tasks({{ bind.returns }}::jsonb, {{ bind.now }})
