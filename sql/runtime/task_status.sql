SELECT status FROM spotter.tasks WHERE id = {{ bind.id }}
