-- name: postpone
-- An error is never a reason to drop: the messages are looked at again later.
UPDATE spotter_private.outbox
SET send_after = {{ bind.now }}::timestamptz + interval '5 minutes', note = {{ bind.error }}
WHERE studio_id = {{ bind.studio_id }} AND place = ANY({{ bind.ids }}::bigint[]) AND status = 'pending'

-- name: quiet_hours
-- Sets the platform's quiet hours or, given nulls, only shows them.
UPDATE spotter_private.quiet_hours
SET starts = coalesce({{ bind.starts }}::time, starts), ends = coalesce({{ bind.ends }}::time, ends)
RETURNING starts, ends
