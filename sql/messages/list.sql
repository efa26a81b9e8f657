SELECT * FROM spotter.messages
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND ({{ bind.status }}::text IS NULL OR status = {{ bind.status }})
ORDER BY created_at DESC, id ASC
LIMIT {{ bind.limit }}::bigint
