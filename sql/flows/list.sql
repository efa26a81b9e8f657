SELECT * FROM spotter.flow_runs
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND ({{ bind.type }}::text IS NULL OR type = {{ bind.type }})
    AND ({{ bind.status }}::text IS NULL OR status = {{ bind.status }})
ORDER BY studio_id DESC, id DESC
LIMIT {{ bind.limit }}::bigint
