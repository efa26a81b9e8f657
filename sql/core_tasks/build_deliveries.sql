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
