DELETE FROM spotter_private.users WHERE id = {{ bind.id }}
