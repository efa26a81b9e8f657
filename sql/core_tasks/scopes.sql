SELECT emitter_id, event_identifier, scope FROM spotter_private.notification_scopes
WHERE scope IS NOT NULL ORDER BY emitter_id, event_identifier
