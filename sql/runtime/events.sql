-- Events and schedules, and the triggers that hear them.

-- name: emit
-- Records one event.
SELECT spotter.emit(
    {{ bind.emitter }}, {{ bind.identifier }}, {{ bind.data }}::jsonb,
    {{ bind.user_id }}, {{ bind.folder_id }}, {{ bind.object_key }}
)

-- name: latest
-- The latest events; a null filter matches all.
SELECT * FROM spotter.events
WHERE
    ({{ bind.emitter }}::text IS NULL OR emitter_id = {{ bind.emitter }})
    AND ({{ bind.identifier }}::text IS NULL OR event_identifier = {{ bind.identifier }})
ORDER BY id DESC
LIMIT {{ bind.most }}

-- name: floor
-- Where the unhandled events begin.
SELECT spotter_private.event_floor()

-- name: has_pending
-- Whether any event after this id is unhandled.
SELECT spotter_private.has_pending_events({{ bind.after_id }})

-- name: take
-- Marks a batch of events as handled, and returns it.
SELECT
    id, depth, emitter_id, event_identifier, data::text AS data, target_user_id,
    target_location_folder_id, target_location_object_key,
    to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS created_at
FROM spotter_private.take_events({{ bind.after_id }}, {{ bind.most }}, {{ bind.now }})

-- name: triggers
-- The enabled triggers that hear these events.
SELECT trigger.owner_id, trigger.event_identifier, trigger.definition::text AS definition
FROM spotter_private.triggers AS trigger
INNER JOIN spotter_private.apps AS app ON trigger.owner_id = app.slug
WHERE
    app.enabled
    AND trigger.event_identifier = ANY({{ bind.identifiers }}::text[])
    AND (trigger.event_identifier NOT LIKE 'core:%' OR trigger.event_identifier = ANY(app.subscriptions))
ORDER BY trigger.id

-- name: due_schedules
-- Locks the schedules whose next bucket has come. One that must not overlap skips it while busy.
SELECT
    trigger.id, trigger.owner_id, trigger.definition::text AS definition, trigger.next_bucket,
    coalesce({{ bind.now }}::timestamptz, spotter.now()) AS now,
    CASE WHEN trigger.definition ->> 'overlap' = 'skip' THEN EXISTS (
        SELECT 1 FROM spotter_private.queue AS task
        WHERE
            task.kind_id = (
                SELECT kind.id FROM spotter_private.task_kinds AS kind
                WHERE kind.owner_id = app.slug AND kind.identifier = trigger.definition ->> 'taskIdentifier'
            )
            AND task.invocation ->> 'kind' = 'schedule'
            AND task.invocation #>> '{invokeContext,triggerKey}' = trigger.trigger_key
    ) END AS skipped
FROM spotter_private.triggers AS trigger
INNER JOIN spotter_private.apps AS app ON trigger.owner_id = app.slug
WHERE app.enabled AND trigger.next_bucket <= coalesce({{ bind.now }}::timestamptz, spotter.now())
FOR UPDATE OF trigger SKIP LOCKED

-- name: advance_schedules
-- Moves each schedule to its next bucket.
UPDATE spotter_private.triggers AS trigger SET next_bucket = moved.next_bucket
FROM unnest({{ bind.ids }}::bigint[], {{ bind.buckets }}::timestamptz[]) AS moved (id, next_bucket)
WHERE trigger.id = moved.id
