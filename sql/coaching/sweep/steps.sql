{% from 'coaching/fragments/owners.sql' import with_due_owners %}
{% from 'coaching/fragments/selection.sql' import live_rows, selected_studios %}
{% from 'coaching/fragments/trainees.sql' import studio_is_deleted %}
{% from 'coaching/fragments/writes.sql' import unchanged_items %}

-- name: take_items
-- Locks the selected trainees' live items. Returns the studios that have one which is not free.
SELECT DISTINCT item.studio_id FROM {{ live_rows(selection, 'items') }} AS item
WHERE NOT EXISTS (
    SELECT FROM spotter_private.items AS free WHERE free.studio_id = item.studio_id AND free.id = item.id
    FOR NO KEY UPDATE SKIP LOCKED
)

-- name: wake_items
-- Opens the snoozed items whose time has come.
WITH rested AS MATERIALIZED (
    SELECT item.studio_id, item.id FROM {{ live_rows(selection, 'items') }} AS item
    WHERE item.snoozed_until <= {{ bind.now }}::timestamptz
)
{%- if not dry_run %},

woken AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', snoozed_until = NULL
    FROM (
        {{ unchanged_items('rested', code('coalesce(item.snoozed_until <= %s::timestamptz, FALSE)') % bind.now) }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT ARRAY(SELECT id FROM {{ code('rested' if dry_run else 'woken') }})

-- name: sync_owners
-- Points live items at the owners that their stored rule gives today.
WITH
-- The items that are open or snoozed, unless their studio is deleted or missing.
live AS (
    SELECT item.* FROM {{ live_rows(selection, 'items') }} AS item
    WHERE (item.studio_id IN (
        SELECT chosen.studio_id FROM {{ selected_studios(selection) }} AS chosen WHERE NOT {{ studio_is_deleted('chosen') }}
    )) IS TRUE
),

-- Only those whose owners differ are written.
moved AS MATERIALIZED (
    SELECT studio_id, id, pinned_coach_ids, new_owner_ids
    FROM (
        {{ with_due_owners('live', selection) }}
    ) AS resolved
    WHERE new_owner_ids <> owner_ids
)
{%- if not dry_run %},

-- A person's reassignment, made meanwhile, wins.
reassigned AS (
    UPDATE spotter_private.items AS item
    SET owner_ids = due.new_owner_ids
    FROM (
        {{ unchanged_items('moved', "item.status <> 'DONE' AND item.pinned_coach_ids IS NOT DISTINCT FROM planned.pinned_coach_ids") }}
    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT count(*) FROM {{ code('moved' if dry_run else 'reassigned') }}
