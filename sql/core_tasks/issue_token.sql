-- Returns no row if the user is gone or verified, or has another address by now.
WITH expired AS (
    DELETE FROM spotter_private.email_tokens
    WHERE user_id = {{ bind.user_id }} AND expires_at <= spotter.now()
)

INSERT INTO spotter_private.email_tokens (token_hash, user_id, email, expires_at)
SELECT {{ bind.token_hash }}, id, email, spotter.now() + interval '24 hours'
FROM spotter_private.users
WHERE id = {{ bind.user_id }} AND email = {{ bind.email }} AND NOT email_verified
RETURNING user_id
