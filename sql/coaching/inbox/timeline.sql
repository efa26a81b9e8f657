{% from 'coaching/fragments/past.sql' import live_or_ended %}
-- All that happened to one trainee, the newest first. Within one moment, `step` puts a cause before its effect.
WITH own AS MATERIALIZED (
    SELECT * FROM spotter.inbox
    WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND {{ live_or_ended('resolved_at') }}
),

entries (at, step, id, kind, change, type, title, text, actor, note, item_id, status, node, until, old_owner_ids, new_owner_ids) AS (
    -- Items raised. A manual one keeps its author in its evidence. Raising writes no history, so
    -- the first owners are those from whom the item was first moved.
    SELECT
        created_at, 4, id, 'item', 'raised', type, title, detail,
        CASE WHEN source = 'manual' THEN evidence ->> 'actor' END,
        CASE WHEN source = 'manual' THEN evidence ->> 'note' END,
        id AS item_id, status, node, snoozed_until, NULL::text[],
        coalesce(
            (
                SELECT history.old_owner_ids FROM spotter.item_history AS history
                WHERE history.studio_id = own.studio_id AND history.item_id = own.id AND history.old_owner_ids IS NOT NULL
                ORDER BY history.id LIMIT 1
            ),
            owner_ids
        )
    FROM own
    UNION ALL
    -- What was done to them. Only the last closing of an item that is still closed has a resolution.
    SELECT
        past.at, 6, coalesce(past.id, -own.id), 'item', past.change, own.type, own.title, NULL, past.actor, past.note,
        own.id, CASE WHEN past.change = 'closed' AND past.latest THEN own.resolution END, own.node, NULL,
        past.old_owner_ids, past.new_owner_ids
    FROM own,
        LATERAL (
            SELECT id, at, change, actor, note, old_owner_ids, new_owner_ids, id = max(id) OVER (PARTITION BY change) AS latest
            FROM spotter.item_history AS history
            WHERE history.studio_id = own.studio_id AND history.item_id = own.id
            UNION ALL
            -- An imported item has no history.
            SELECT NULL, own.resolved_at, 'closed', NULL, NULL, NULL, NULL, TRUE
            WHERE own.resolved_at IS NOT NULL AND NOT EXISTS (
                SELECT FROM spotter.item_history AS history
                WHERE history.studio_id = own.studio_id AND history.item_id = own.id AND history.change = 'closed'
            )
        ) AS past
    UNION ALL
    -- Messages, each where it ended, or where it was written if it still waits.
    SELECT
        coalesce(finished_at, created_at), 5, place, 'message', status, type, NULL, body, NULL, note,
        NULL, NULL, NULL, CASE WHEN finished_at IS NULL THEN send_after END, NULL, NULL
    FROM spotter_private.outbox
    WHERE studio_id = {{ bind.studio_id }} AND client_id = {{ bind.client_id }} AND {{ live_or_ended('finished_at') }}
    UNION ALL
    -- Flow runs. One that is under way says where it waits.
    SELECT
        moment.at, moment.step, run.id, 'flow', moment.change, run.type, NULL, NULL, NULL,
        CASE WHEN moment.change <> 'started' OR run.finished_at IS NULL THEN run.note END,
        NULL, run.status, run.node, run.due_at, NULL, NULL
    FROM spotter.flow_runs AS run,
        LATERAL (VALUES (run.started_at, 3, 'started'), (run.finished_at, 7, run.status)) AS moment (at, step, change)
    WHERE run.studio_id = {{ bind.studio_id }} AND run.client_id = {{ bind.client_id }} AND {{ live_or_ended('run.finished_at') }}
        AND moment.at IS NOT NULL
    UNION ALL
    -- Mutes, and the ends of those that have ended.
    SELECT
        moment.at, moment.step, mute.id, CASE WHEN mute.messages_only THEN 'opt-out' ELSE 'mute' END, moment.change,
        NULL, NULL, NULL, NULL, CASE WHEN moment.change = 'started' THEN mute.reason END, NULL, NULL, NULL, mute.until, NULL, NULL
    FROM spotter_private.mutes AS mute,
        LATERAL (VALUES (mute.created_at, 1, 'started'), (mute.until, 2, 'ended')) AS moment (at, step, change)
    WHERE mute.studio_id = {{ bind.studio_id }} AND mute.client_id = {{ bind.client_id }} AND moment.at <= spotter.now()
)

SELECT * FROM entries
WHERE {{ bind.after_id }}::bigint IS NULL
    OR (at, step, id) < ({{ bind.after_at }}::timestamptz, {{ bind.after_step }}::int, {{ bind.after_id }})
ORDER BY at DESC, step DESC, id DESC
LIMIT {{ bind.limit }}::bigint
