CREATE OR REPLACE VIEW spotter.inbox AS
SELECT
    id, studio_id, client_id, type,
    CASE WHEN auto_key IS NULL THEN 'manual' ELSE 'auto' END AS source,
    auto_key, title, detail, priority, status,
    owner_ids[1] AS coach_id,
    owner_ids, metadata, evidence, created_at, snoozed_until, resolved_at, resolved_by,
    entity, block, episode, node,
    coalesce(updated_at, resolved_at, created_at) AS updated_at,
    -- The engine notes why it closed an item. For an imported or older one it could not.
    CASE resolved_by WHEN 'auto' THEN coalesce(resolution, 'passed') ELSE resolved_by END AS resolution
FROM spotter_private.items;

CREATE OR REPLACE VIEW spotter.item_history AS
SELECT studio_id, item_id, at, change, actor, note, id, old_owner_ids, new_owner_ids FROM spotter_private.item_history;

CREATE OR REPLACE VIEW spotter.mutes AS
SELECT studio_id, client_id, types, messages_only, reason, created_at, until FROM spotter_private.mutes;

CREATE OR REPLACE VIEW spotter.flow_runs AS
SELECT
    id, studio_id, type, entity_key, client_id, status, node, due_at, started_at, finished_at, note
FROM spotter_private.runs;

CREATE OR REPLACE VIEW spotter.messages AS
SELECT
    id, studio_id, client_id, 'TRAINER_MESSAGE' AS type, body, status, send_after,
    outbox.type AS trigger_type, attempts, created_at, finished_at, note, place, held_until
FROM spotter_private.outbox;

-- One row for each step of each sweep. `type` is null for the work that all triggers share.
CREATE OR REPLACE VIEW spotter.sweep_runs AS
SELECT
    sweep.id AS sweep_id, sweep.started_at, sweep.finished_at, sweep.as_of, sweep.whole,
    step.type, step.seconds, step.raised, step.reopened, step.closed, step.reassigned,
    step.woken, step.runs, step.messages, step.failed,
    (
        SELECT coalesce(jsonb_agg(failure), '[]') FROM jsonb_array_elements(sweep.failures) AS failure
        WHERE failure ->> 'type' IS NOT DISTINCT FROM step.type
    ) AS failures
FROM spotter_private.sweeps AS sweep,
    jsonb_to_recordset(sweep.steps) AS step (
        type text, seconds float8, raised bigint, reopened bigint, closed bigint,
        reassigned bigint, woken bigint, runs bigint, messages bigint, failed bigint
    );
