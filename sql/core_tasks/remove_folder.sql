DELETE FROM spotter_private.folders WHERE id = {{ bind.id }}
