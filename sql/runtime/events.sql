SELECT * FROM spotter.events
WHERE
    ({{ bind.emitter }}::text IS NULL OR emitter_id = {{ bind.emitter }})
    AND ({{ bind.identifier }}::text IS NULL OR event_identifier = {{ bind.identifier }})
ORDER BY id DESC
LIMIT {{ bind.most }}
