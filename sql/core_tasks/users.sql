-- Users, and the tokens that prove their addresses.

-- name: add
-- Announces the user. Returns no row if the id is taken.
WITH added AS (
    INSERT INTO spotter_private.users (id, email, email_verified, email_notifications, created_at)
    VALUES (
        {{ bind.id }}, {{ bind.email }}, {{ bind.verified }}, {{ bind.email_notifications }},
        spotter.now()
    )
    ON CONFLICT DO NOTHING
    RETURNING id, email, email_verified
)

SELECT spotter.emit(
    'core', 'new_user_registered',
    jsonb_build_object('userId', id, 'userEmail', email, 'userEmailVerified', email_verified),
    target_user_id => id
)
FROM added

-- name: update
-- A null leaves a field alone. A new address is unverified.
UPDATE spotter_private.users SET
    email = coalesce({{ bind.email }}, email),
    email_verified = coalesce(
        {{ bind.verified }},
        email_verified AND email IS NOT DISTINCT FROM coalesce({{ bind.email }}, email)
    ),
    email_notifications = coalesce({{ bind.email_notifications }}, email_notifications)
WHERE id = {{ bind.id }}
RETURNING email_verified

-- name: remove
-- Their memberships, tokens and deliveries go too.
DELETE FROM spotter_private.users WHERE id = {{ bind.id }}

-- name: list
-- A page of users in order of id.
SELECT id, email, email_verified, email_notifications, created_at
FROM spotter.users WHERE id > {{ bind.after }} ORDER BY id LIMIT {{ bind.most }}

-- name: unknown
-- Those of the given ids that no user has.
SELECT given.id FROM unnest({{ bind.ids }}::text[]) AS given (id)
WHERE NOT EXISTS (SELECT FROM spotter_private.users AS account WHERE account.id = given.id)

-- name: issue_token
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

-- name: verify_email
-- Spends a token. Returns its user's id, or null.
SELECT spotter.verify_email({{ bind.token }})

-- name: unsent_links
-- The verification links that are being retried, or failed in the last day, and the latest error.
SELECT
    count(*) AS total,
    (array_agg(jsonb_path_query_array(system_log, '$[*].error.message') ->> -1 ORDER BY id DESC))[1] AS error
FROM spotter.tasks
WHERE owner_id = 'core' AND task_identifier = 'send_email_verification_link' AND (
    (status = 'queued' AND attempts > 0)
    OR (status = 'failed' AND finished_at > spotter.now() - interval '1 day')
)
