SELECT * FROM spotter.tasks WHERE id = {{ bind.id }}
