{# Renames and reassigns the saved automations' live items, and closes those of removed blocks. #}
{% from 'coaching/fragments/lookups.sql' import among %}
WITH {% include 'settings/fragments/resettled.sql' %},

withdrawn AS (
    UPDATE spotter_private.outbox AS message
    SET status = 'dropped', finished_at = spotter.now(), note = 'its block was removed'
    WHERE message.studio_id = ANY({{ bind.studio_ids }}::text[]) AND message.finished_at IS NULL
        AND EXISTS (SELECT FROM removed_blocks)
        AND {{ among('message', ['studio_id', 'type', 'block'], 'removed_blocks') }}
),

changed AS (
    UPDATE spotter_private.items AS item
    SET title = due.title,
        assignee_mode = due.assignee_mode,
        assignee_coach_ids = due.assignee_coach_ids,
        owner_ids = CASE
            WHEN item.pinned_coach_ids IS NOT DISTINCT FROM due.pinned_coach_ids AND NOT due.removed
                THEN due.new_owner_ids
            ELSE item.owner_ids
        END,
        status = CASE WHEN due.removed THEN 'DONE' ELSE item.status END,
        snoozed_until = CASE WHEN NOT due.removed THEN item.snoozed_until END,
        resolved_at = CASE WHEN due.removed THEN spotter.now() END,
        resolved_by = CASE WHEN due.removed THEN 'settings' END
    FROM resolved AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id AND item.status <> 'DONE'
        AND (
            due.removed
            OR (item.title, item.assignee_mode, item.assignee_coach_ids, item.owner_ids)
                <> (due.title, due.assignee_mode, due.assignee_coach_ids, due.new_owner_ids)
        )
    RETURNING due.removed, item.owner_ids <> due.owner_ids AS moved
)

SELECT
    count(*) FILTER (WHERE removed) AS closed,
    count(*) FILTER (WHERE moved) AS reassigned
FROM changed
