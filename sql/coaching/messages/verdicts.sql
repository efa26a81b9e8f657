{% from 'coaching/messages/timing.sql' import now %}

-- name: enforce
-- Stores what the last check decided. The rows are locked already. A sender's error stays while it waits.
UPDATE spotter_private.outbox AS message
SET status = CASE WHEN verdict.fate = 'dropped' THEN 'dropped' ELSE 'pending' END,
    finished_at = CASE WHEN verdict.fate = 'dropped' THEN {{ now() }} END,
    note = CASE WHEN verdict.fate <> 'dropped' AND message.attempts > 0 THEN message.note ELSE verdict.reason END,
    body = CASE WHEN verdict.fate = 'dropped' THEN message.body ELSE verdict.body END,
    send_after = coalesce(verdict.send_after, message.send_after),
    expires_at = coalesce(verdict.expires_at, message.expires_at)
FROM json_to_recordset({{ bind.verdicts }}::json) AS verdict (
    studio_id text, place bigint, fate text, reason text, body text, send_after timestamptz, expires_at timestamptz
)
WHERE message.studio_id = verdict.studio_id AND message.place = verdict.place

-- name: postpone
-- An error is never a reason to drop: the messages are looked at again later.
UPDATE spotter_private.outbox
SET send_after = {{ now() }} + interval '5 minutes', note = {{ bind.error }}
WHERE studio_id = {{ bind.studio_id }} AND place = ANY({{ bind.places }}::bigint[]) AND status = 'pending'

-- name: pending
-- The stored messages that some trainees are waiting for: those that are due, or all.
SELECT message.studio_id, message.place, message.type
FROM unnest({{ bind.studio_ids }}::text[], {{ bind.client_ids }}::text[]) AS trainee (studio_id, client_id),
    LATERAL (
        SELECT own.* FROM spotter_private.outbox AS own
        WHERE own.studio_id = trainee.studio_id AND own.client_id = trainee.client_id AND own.finished_at IS NULL
        OFFSET 0
    ) AS message
WHERE message.type = ANY({{ bind.types }}::text[]) AND (message.send_after <= {{ now() }} OR NOT {{ bind.only_due }}::boolean)

-- name: finished
-- A trainee's messages that are over, of the latest episode that wrote any for each entity and block.
SELECT studio_id, client_id, type AS trigger_type, entity, block, body, status AS fate, note AS reason, place
FROM (
    SELECT *, max(episode) OVER (PARTITION BY type, entity, block) AS latest FROM (
        SELECT * FROM spotter_private.outbox
        WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND finished_at IS NOT NULL
        UNION ALL
        SELECT * FROM spotter_private.outbox
        WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND finished_at IS NULL
    ) AS own
) AS message
WHERE episode = latest AND finished_at IS NOT NULL

-- name: unsent
-- The messages that are waiting, and those dropped since some time, counted by reason. A hold ends at the earliest of its times.
SELECT
    CASE status WHEN 'pending' THEN 'held' ELSE status END AS fate, note AS reason, count(*) AS messages,
    CASE status WHEN 'pending' THEN to_char(min(send_after) AT TIME ZONE 'UTC', 'FMDD FMMonth "at" HH24:MI "UTC"') END AS until
FROM spotter_private.outbox
WHERE (status = 'pending' AND send_after > {{ now() }}) OR (status = 'dropped' AND finished_at >= {{ bind.since }}::timestamptz)
GROUP BY status, note
