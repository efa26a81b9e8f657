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
