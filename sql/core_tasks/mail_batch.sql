-- The next users with mail due: all of their due notifications, and the first 50 in full.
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
    SELECT user_id, array_agg(notification_id ORDER BY notification_id) AS ids
    FROM spotter_private.deliveries
    WHERE user_id > {{ bind.after }} AND {% include "core_tasks/fragments/due_mail.sql" %}
    GROUP BY user_id ORDER BY user_id LIMIT 100
) AS due
INNER JOIN spotter_private.users AS account ON due.user_id = account.id
ORDER BY account.id
