-- Apps, with their kinds of task and their triggers.

-- name: get
-- One app.
SELECT slug, manifest, enabled FROM spotter_private.apps WHERE slug = {{ bind.slug }}

-- name: list
-- The installed apps, with their tasks' names.
SELECT
    slug, manifest ->> 'label' AS label, enabled, paused, installed_at,
    ARRAY(
        SELECT kind.identifier FROM spotter_private.task_kinds AS kind
        WHERE kind.owner_id = app.slug AND kind.declared ORDER BY kind.identifier
    ) AS tasks
FROM spotter_private.apps AS app
WHERE slug <> 'core'
ORDER BY slug

-- name: lock
-- One change to an app at a time.
SELECT pg_advisory_xact_lock(hashtext('spotter app'), hashtext({{ bind.slug }}))

-- name: save
-- Installs or upgrades an app.
INSERT INTO spotter_private.apps (slug, manifest, subscriptions)
VALUES ({{ bind.slug }}, {{ bind.manifest }}::jsonb, {{ bind.subscriptions }}::text[])
ON CONFLICT (slug) DO UPDATE
SET manifest = excluded.manifest, subscriptions = excluded.subscriptions, installed_at = now()

-- name: switch
-- Enables, disables, pauses or resumes an app; a null leaves that switch alone.
UPDATE spotter_private.apps
SET enabled = coalesce({{ bind.enabled }}, enabled), paused = coalesce({{ bind.paused }}, paused)
WHERE slug = {{ bind.slug }}

-- name: delete
-- Removes an app, and so its triggers.
DELETE FROM spotter_private.apps WHERE slug = {{ bind.slug }}

-- name: save_kinds
-- Declares exactly these kinds of task for the app. One with no executor is a system task.
WITH given AS (
    SELECT * FROM jsonb_to_recordset({{ bind.kinds }}::jsonb)
        AS kind (identifier text, executor text, handler text, exclusive boolean, crash_free boolean)
),

dropped AS (
    UPDATE spotter_private.task_kinds SET declared = FALSE
    WHERE owner_id = {{ bind.slug }} AND identifier NOT IN (SELECT identifier FROM given)
)

INSERT INTO spotter_private.task_kinds (owner_id, identifier, executor, handler, exclusive, crash_free, declared)
SELECT
    {{ bind.slug }}, identifier, coalesce(executor, 'system'), coalesce(handler, identifier),
    exclusive IS TRUE, crash_free IS TRUE, TRUE
FROM given
ON CONFLICT (owner_id, identifier) DO UPDATE
SET executor = excluded.executor, handler = excluded.handler, exclusive = excluded.exclusive,
    crash_free = excluded.crash_free, declared = TRUE

-- name: cancel_undeclared
-- Cancels the tasks of kinds that the app no longer has, and counts them.
SELECT cardinality(spotter_private.cancel_tasks(ARRAY(
    SELECT task.id FROM spotter_private.queue AS task
    WHERE task.kind_id = ANY(ARRAY(
        SELECT kind.id FROM spotter_private.task_kinds AS kind
        WHERE kind.owner_id = {{ bind.slug }} AND NOT kind.declared
    ))
)))

-- name: save_core_events
-- Declares exactly these core events.
WITH dropped AS (
    DELETE FROM spotter_private.core_events WHERE identifier <> ALL({{ bind.identifiers }}::text[])
)

INSERT INTO spotter_private.core_events (identifier, only_if_subscribed)
SELECT * FROM unnest({{ bind.identifiers }}::text[], {{ bind.optional }}::boolean[])
ON CONFLICT (identifier) DO UPDATE SET only_if_subscribed = excluded.only_if_subscribed

-- name: triggers
-- One app's triggers, or everyone's.
SELECT id, owner_id, source, trigger_key, definition, next_bucket
FROM spotter_private.triggers
WHERE coalesce(owner_id = {{ bind.slug }}, TRUE)
ORDER BY owner_id, id

-- name: find_trigger
-- A trigger by its key, or else by its id.
SELECT id, source FROM spotter_private.triggers
WHERE owner_id = {{ bind.slug }} AND (trigger_key = {{ bind.key }} OR id::text = {{ bind.id }})
ORDER BY trigger_key IS DISTINCT FROM {{ bind.key }}
LIMIT 1

-- name: add_trigger
-- Stores one trigger.
INSERT INTO spotter_private.triggers (owner_id, source, definition, next_bucket)
VALUES ({{ bind.slug }}, {{ bind.source }}, {{ bind.definition }}::jsonb, {{ bind.next_bucket }})
RETURNING id

-- name: delete_triggers
-- Removes triggers, and returns where each schedule stood.
DELETE FROM spotter_private.triggers WHERE id = ANY({{ bind.ids }}::bigint[])
RETURNING trigger_key, definition, next_bucket

-- name: clock
-- The engine's time, and how many tasks led to this transaction.
SELECT spotter.now() AS now, spotter_private.depth() AS depth
