SELECT * FROM spotter.reassign_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.coach_ids }}::text[])
