SELECT url, clock_timestamp() AS read_at FROM spotter_private.folders WHERE id = {{ bind.id }}
