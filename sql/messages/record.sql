-- Records attempts. After an error the wait grows from 5 seconds to an hour, over 12 attempts.
UPDATE spotter_private.outbox AS message
SET attempts = message.attempts + 1,
    note = attempt.error,
    status = CASE WHEN attempt.error IS NULL THEN 'sent' WHEN message.attempts >= 11 THEN 'failed' ELSE 'pending' END,
    finished_at = CASE WHEN attempt.error IS NULL OR message.attempts >= 11 THEN clock.now END,
    send_after = CASE
        WHEN attempt.error IS NULL THEN message.send_after
        ELSE clock.now + make_interval(secs => least(5 * 4 ^ message.attempts, 3600))
    END
FROM jsonb_to_recordset({{ bind.attempts }}::jsonb) AS attempt (studio_id text, id bigint, error text),
    (SELECT coalesce({{ bind.now }}::timestamptz, spotter.now()) AS now) AS clock
WHERE message.studio_id = attempt.studio_id AND message.place = attempt.id AND message.status = 'pending'
