-- name: mute
-- Stops a trainee's swept items, or only their messages.
SELECT * FROM spotter.mute_client(
    {{ bind.studio_id }}, {{ bind.client_id }}, {{ bind.until }}::timestamptz, {{ bind.types }}::text[],
    {{ bind.messages_only }}::boolean, {{ bind.reason }}
)

-- name: unmute
-- Ends a trainee's mutes.
SELECT * FROM spotter.unmute_client({{ bind.studio_id }}, {{ bind.client_id }}, {{ bind.keep_opt_out }}::boolean)

-- name: mutes
-- The mutes that are in force. A filter that is null lets everything through.
SELECT * FROM spotter.mutes
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND coalesce(until > spotter.now(), TRUE)
ORDER BY studio_id, client_id, created_at

-- name: forget_client
-- Erases a trainee who has been deleted.
SELECT spotter.forget_client({{ bind.studio_id }}, {{ bind.client_id }}) AS erased

-- name: forget_studio
-- Erases a studio that has been deleted.
SELECT spotter.forget_studio({{ bind.studio_id }}) AS erased
