ALTER TABLE spotter_private.task_kinds RENAME COLUMN harmless TO crash_free;

ALTER TABLE spotter_private.apps ADD COLUMN paused boolean NOT NULL DEFAULT FALSE;

-- A setback is a failure that used no attempt. Both columns are null for a task that had none.
ALTER TABLE spotter_private.queue ADD COLUMN setbacks integer, ADD COLUMN setback_error jsonb;
ALTER TABLE spotter_private.finished_tasks ADD COLUMN setbacks integer;

-- A cancelled task holds no key.
DELETE FROM spotter_private.idempotency_keys
WHERE task_id IN (SELECT id FROM spotter_private.finished_tasks WHERE status = 'cancelled');
