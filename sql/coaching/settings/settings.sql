{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/rules.sql' import each_type, effective_rules, settings_table %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% from 'coaching/settings/resettled.sql' import resettled %}

-- name: documents
-- The automations of the named studios, or of all, as they were written.
SELECT studio_id, type, document FROM spotter_private.automations
WHERE {{ bind.studio_ids }}::text[] IS NULL OR studio_id = ANY({{ bind.studio_ids }})
ORDER BY studio_id, type

-- name: unknown_in_coaches
-- Those of the named ids that are no active coach's.
SELECT * FROM jsonb_to_recordset({{ bind.named }}::jsonb) AS named (studio_id text, id text)
EXCEPT
SELECT studio_id, id FROM {{ source('coaches') }} AS coach
WHERE studio_id = ANY({{ bind.studio_ids }}::text[]) AND active

-- name: unknown_in_subscriptions
-- Those that are no plan's. A plan is known only by its subscriptions.
SELECT * FROM jsonb_to_recordset({{ bind.named }}::jsonb) AS named (studio_id text, id text)
EXCEPT
SELECT studio_id, plan_id FROM {{ source('subscriptions') }} AS held
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])

-- name: unknown_in_form_templates
-- Those that are no form's.
SELECT * FROM jsonb_to_recordset({{ bind.named }}::jsonb) AS named (studio_id text, id text)
EXCEPT
SELECT studio_id, id FROM {{ source('form_templates') }} AS form
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])

-- name: effective
-- What is in force: a row for each block, with every default filled in.
SELECT
    studio_id, type, block, enabled, title, threshold, unit, assignee_mode, assignee_coach_ids,
    plan_ids, message_body, flow IS NOT NULL AS has_flow
FROM (
    {{ effective_rules(selected_studios('studios'), each_type()) }}
) AS effective
ORDER BY studio_id, type, block

-- name: forget
-- Deletes the automations that a save replaces.
WITH replaced AS (
    SELECT studio_id, type FROM jsonb_to_recordset({{ bind.automations }}::jsonb) AS saved (studio_id text, type text)
),

old_blocks AS (
    DELETE FROM spotter_private.blocks
    WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
        AND ((studio_id, type) IN (SELECT * FROM replaced)) IS TRUE
)

DELETE FROM spotter_private.automations
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
    AND ((studio_id, type) IN (SELECT * FROM replaced)) IS TRUE

-- name: store
-- Writes the saved automations and their blocks.
WITH new_blocks AS (
    INSERT INTO spotter_private.blocks SELECT * FROM {{ settings_table('blocks', injected=true) }}
)

INSERT INTO spotter_private.automations SELECT * FROM {{ settings_table('automations', injected=true) }}

-- name: preview_resettling
-- What `resettle` would do to each live item.
WITH
{{ resettled() }}

SELECT studio_id, id, removed, owner_ids, new_owner_ids FROM resettled

-- name: resettle
-- Renames and reassigns the saved automations' live items, and closes those of removed blocks.
WITH
{{ resettled() }},

-- A removed block's waiting messages are dropped.
withdrawn AS (
    UPDATE spotter_private.outbox AS message
    SET status = 'dropped', finished_at = {{ bind.now }}::timestamptz, note = 'its block was removed'
    WHERE message.studio_id = ANY({{ bind.studio_ids }}::text[]) AND message.finished_at IS NULL
        AND EXISTS (SELECT FROM removed_blocks)
        AND {{ among('message', ['studio_id', 'type', 'block'], 'removed_blocks') }}
),

-- Only the items that differ are written.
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
        resolved_at = CASE WHEN due.removed THEN {{ bind.now }}::timestamptz END,
        resolved_by = CASE WHEN due.removed THEN 'settings' END
    FROM resettled AS due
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
