SELECT * FROM spotter.close_item({{ bind.studio_id }}, {{ bind.id }}::bigint)
