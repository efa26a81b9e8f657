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
