-- Notifications, their deliveries to users, and mailing those.
{% from "core_tasks/fragments/due.sql" import due_keys, mail_is_due %}

-- name: set_scope
-- Returns no row for an unknown emitter or core event.
INSERT INTO spotter_private.notification_scopes (emitter_id, event_identifier, scope)
SELECT slug, {{ bind.identifier }}::text, {{ bind.scope }} FROM spotter_private.apps
WHERE slug = {{ bind.emitter }}
    AND (slug <> 'core' OR {{ bind.identifier }} IN (SELECT identifier FROM spotter_private.core_events))
ON CONFLICT (emitter_id, event_identifier) DO UPDATE SET scope = excluded.scope
RETURNING emitter_id

-- name: scopes
-- The events that notify, and how each is folded.
SELECT emitter_id, event_identifier, scope FROM spotter_private.notification_scopes
WHERE scope IS NOT NULL ORDER BY emitter_id, event_identifier

-- name: list
-- A user's notifications, latest first.
SELECT
    id, user_id, emitter_id, scope, folder_id, object_keys, counts, first_event_at, created_at,
    read_at, email_status, email_error
FROM spotter.notifications
WHERE user_id = {{ bind.user_id }} AND (read_at IS NULL OR NOT {{ bind.unread }})
ORDER BY id DESC LIMIT {{ bind.most }}

-- name: mark_read
-- Returns how many were unread.
SELECT spotter.mark_notifications_read({{ bind.user_id }}, {{ bind.ids }}::bigint[])

-- name: has_due_keys
-- Whether any events are ready to fold.
SELECT EXISTS (
    {{ due_keys(bind.now) }}
)

-- name: build_deliveries
-- Each recipient is told only of their own folders' events, unless they are the target.
INSERT INTO spotter_private.deliveries (notification_id, user_id, counts, email_status)
SELECT
    seen.id, account.id AS user_id, jsonb_object_agg(seen.event, seen.total),
    CASE WHEN account.email_notifications AND account.email IS NOT NULL THEN 'pending' ELSE 'off' END
FROM (
    SELECT notification.id, recipient.user_id, line.event, sum(line.total) AS total
    FROM spotter_private.notifications AS notification
    CROSS JOIN jsonb_to_recordset(notification.tally) AS line (folder text, event text, total bigint)
    CROSS JOIN LATERAL (
        SELECT member.user_id FROM spotter_private.folder_members AS member
        WHERE member.folder_id = line.folder
        UNION DISTINCT
        SELECT notification.target_user_id AS user_id
    ) AS recipient
    WHERE notification.id = ANY({{ bind.ids }}::bigint[])
    GROUP BY notification.id, recipient.user_id, line.event
) AS seen
INNER JOIN LATERAL (
    -- The lock passes over a user who is being removed, instead of failing everyone's delivery.
    SELECT id, email, email_notifications FROM spotter_private.users
    WHERE id = seen.user_id FOR KEY SHARE
) AS account ON TRUE
GROUP BY seen.id, account.id, account.email, account.email_notifications
ON CONFLICT DO NOTHING

-- name: has_due_mail
-- Whether any delivery is ready to mail.
SELECT EXISTS (
    SELECT FROM spotter_private.deliveries WHERE {{ mail_is_due(bind.now) }}
)

-- name: mail_batch
-- The users who have waited longest: all of their due notifications, and the first 50 in full.
SELECT
    account.id AS user_id,
    CASE WHEN account.email_notifications THEN account.email END AS email,
    due.ids,
    (
        SELECT jsonb_agg(
            jsonb_build_object('folder', shown.folder_id, 'keys', shown.object_keys, 'counts', shown.counts)
            ORDER BY shown.id
        )
        FROM spotter.notifications AS shown
        WHERE shown.user_id = due.user_id AND shown.id = ANY(due.ids[:50])
    ) AS notifications
FROM (
    SELECT
        user_id,
        array_agg(notification_id ORDER BY notification_id) AS ids,
        min(email_after) AS since
    FROM spotter_private.deliveries
    WHERE {{ mail_is_due(bind.now) }}
    GROUP BY user_id ORDER BY since, user_id LIMIT 100
) AS due
INNER JOIN spotter_private.users AS account ON due.user_id = account.id
ORDER BY due.since, account.id

-- name: record_mail
-- A mail that stays pending is tried again after each of `delays`, in seconds, and then fails.
UPDATE spotter_private.deliveries SET
    email_status = CASE
        WHEN {{ bind.status }} = 'pending' AND email_attempts >= cardinality({{ bind.delays }}::float8[])
            THEN 'failed'
        ELSE {{ bind.status }}
    END,
    email_attempts = email_attempts + 1,
    email_after = coalesce({{ bind.now }}, spotter.now())
        + make_interval(secs => coalesce(({{ bind.delays }}::float8[])[email_attempts + 1], 0)),
    email_error = {{ bind.error }}
WHERE user_id = {{ bind.user_id }} AND notification_id = ANY({{ bind.ids }}::bigint[])
    AND email_status = 'pending'

-- name: hold_mail
-- Uses no attempt. The mail waits for a tenth of its age, from a minute to an hour.
UPDATE spotter_private.deliveries AS delivery SET
    email_after = clock.now + greatest(
        least((clock.now - notification.created_at) / 10, interval '1 hour'), interval '1 minute'
    ),
    email_error = {{ bind.error }}
FROM spotter_private.notifications AS notification,
    (SELECT coalesce({{ bind.now }}, spotter.now()) AS now) AS clock
WHERE delivery.user_id = {{ bind.user_id }} AND delivery.notification_id = notification.id
    AND notification.id = ANY({{ bind.ids }}::bigint[]) AND delivery.email_status = 'pending'

-- name: unsent_mail
-- The mail that waits, and why: the last run's failure, or else the server's latest refusal.
SELECT
    count(*) AS total,
    extract(EPOCH FROM spotter.now() - min(notification.created_at))::float8 AS oldest_wait,
    -- A mail uses attempts only for faults of its own, such as a full mailbox.
    coalesce(extract(
        EPOCH FROM spotter.now() - min(notification.created_at) FILTER (WHERE delivery.email_attempts = 0)
    ), 0)::float8 AS untried_for,
    coalesce(
        (
            SELECT error ->> 'message' FROM spotter.tasks
            WHERE owner_id = 'core' AND task_identifier = 'send_notification_emails'
                AND status IN ('succeeded', 'failed')
            ORDER BY id DESC LIMIT 1
        ),
        (
            SELECT email_error FROM spotter_private.deliveries
            WHERE email_status = 'pending' AND email_error IS NOT NULL
            ORDER BY email_attempts ASC, email_after DESC LIMIT 1
        )
    ) AS error
FROM spotter_private.deliveries AS delivery
INNER JOIN spotter_private.notifications AS notification ON delivery.notification_id = notification.id
WHERE delivery.email_status = 'pending'
