SELECT * FROM spotter.inbox
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND ({{ bind.coach_id }}::text IS NULL OR {{ bind.coach_id }} = ANY(owner_ids))
    AND ({{ bind.type }}::text IS NULL OR type = {{ bind.type }})
    AND status = ANY({{ bind.statuses }}::text[])
    {% if live_only %}
    AND resolved_at IS NULL
    {% endif %}
ORDER BY studio_id, priority, created_at, id
LIMIT {{ bind.limit }}::bigint
