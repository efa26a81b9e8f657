SELECT * FROM spotter.reopen_item({{ bind.studio_id }}, {{ bind.id }}::bigint)
