SELECT * FROM spotter.snooze_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.until }}::timestamptz)
