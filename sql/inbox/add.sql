SELECT * FROM spotter.add_item(
    {{ bind.studio_id }}, {{ bind.client_id }}, {{ bind.title }}, {{ bind.detail }},
    {{ bind.priority }}::int, {{ bind.coach_ids }}::text[], {{ bind.metadata }}::jsonb
)
