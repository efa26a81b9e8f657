INSERT INTO spotter_private.triggers (owner_id, source, definition, next_bucket)
VALUES ({{ bind.slug }}, {{ bind.source }}, {{ bind.definition }}::jsonb, {{ bind.next_bucket }})
RETURNING id
