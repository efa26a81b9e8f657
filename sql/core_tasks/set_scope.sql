-- Returns no row for an unknown emitter or core event.
INSERT INTO spotter_private.notification_scopes (emitter_id, event_identifier, scope)
SELECT slug, {{ bind.identifier }}::text, {{ bind.scope }} FROM spotter_private.apps
WHERE slug = {{ bind.emitter }}
    AND (slug <> 'core' OR {{ bind.identifier }} IN (SELECT identifier FROM spotter_private.core_events))
ON CONFLICT (emitter_id, event_identifier) DO UPDATE SET scope = excluded.scope
RETURNING emitter_id
