SELECT
    id, user_id, emitter_id, scope, folder_id, object_keys, counts, first_event_at, created_at,
    read_at, email_status, email_error
FROM spotter.notifications
WHERE user_id = {{ bind.user_id }} AND (read_at IS NULL OR NOT {{ bind.unread }})
ORDER BY id DESC LIMIT {{ bind.most }}
