-- A mail that stays pending is tried again after 1, 2, 4 ... minutes, ten times in all.
UPDATE spotter_private.deliveries SET
    email_status = CASE
        WHEN {{ bind.status }} = 'pending' AND email_attempts >= 9 THEN 'failed' ELSE {{ bind.status }}
    END,
    email_attempts = email_attempts + 1,
    email_after = coalesce({{ bind.now }}, spotter.now()) + interval '1 minute' * 2 ^ email_attempts,
    email_error = {{ bind.error }}
WHERE user_id = {{ bind.user_id }} AND notification_id = ANY({{ bind.ids }}::bigint[])
    AND email_status = 'pending'
