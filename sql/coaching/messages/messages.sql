-- name: due
-- The ids of the messages that have been due for longest, locked, in a row for each type and studio.
-- One that a host's open transaction has changed is passed over.
SELECT type, studio_id, array_agg(place) AS ids
FROM (
    SELECT type, studio_id, place FROM spotter_private.outbox
    WHERE finished_at IS NULL AND send_after <= {{ bind.now }}::timestamptz
        AND type <> ALL({{ bind.skipped_types }}::text[])
    ORDER BY send_after, place
    LIMIT {{ bind.limit }}::int
    FOR NO KEY UPDATE SKIP LOCKED
) AS due
GROUP BY type, studio_id
ORDER BY type, studio_id

-- name: longest_wait
-- How many seconds the oldest due message has waited. Those of a disabled type are meant to wait.
SELECT greatest(date_part('epoch', spotter.now() - min(send_after)), 0) FROM spotter_private.outbox
WHERE finished_at IS NULL AND type NOT IN (SELECT disabled.type FROM spotter_private.disabled_types AS disabled)

-- name: postpone
-- An error is never a reason to drop: the messages are looked at again later.
UPDATE spotter_private.outbox
SET send_after = {{ bind.now }}::timestamptz + interval '5 minutes', note = {{ bind.error }}
WHERE studio_id = {{ bind.studio_id }} AND place = ANY({{ bind.ids }}::bigint[]) AND status = 'pending'

-- name: record
-- Records attempts to send. One with an error and no `retry_in` has failed for good. A message that
-- is locked is being dropped, and must not keep the others from being recorded.
UPDATE spotter_private.outbox AS message
SET attempts = message.attempts + 1,
    note = attempt.error,
    status = CASE WHEN attempt.error IS NULL THEN 'sent' WHEN attempt.retry_in IS NULL THEN 'failed' ELSE 'pending' END,
    finished_at = CASE WHEN attempt.retry_in IS NULL THEN attempt.at END,
    send_after = coalesce(attempt.at + make_interval(secs => attempt.retry_in), message.send_after)
FROM (
    SELECT made.*, coalesce({{ bind.now }}::timestamptz, spotter.now()) AS at
    FROM jsonb_to_recordset({{ bind.attempts }}::jsonb) AS made (studio_id text, id bigint, error text, retry_in float8),
        LATERAL (
            SELECT FROM spotter_private.outbox AS found
            WHERE found.studio_id = made.studio_id AND found.place = made.id
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS locked
    OFFSET 0
) AS attempt
WHERE message.studio_id = attempt.studio_id AND message.place = attempt.id AND message.status = 'pending'

-- name: list
-- Messages, the newest first. A filter that is null lets everything through.
SELECT * FROM spotter.messages
WHERE ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
    AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
    AND ({{ bind.status }}::text IS NULL OR status = {{ bind.status }})
ORDER BY created_at DESC, id ASC
LIMIT {{ bind.limit }}::bigint

-- name: quiet_hours
-- Sets the platform's quiet hours or, given nulls, only shows them.
UPDATE spotter_private.quiet_hours
SET starts = coalesce({{ bind.starts }}::time, starts), ends = coalesce({{ bind.ends }}::time, ends)
RETURNING starts, ends
