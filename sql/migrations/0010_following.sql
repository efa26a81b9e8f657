-- Trainees whom the host says have changed. Its triggers write here, so there is no key to wait on,
-- and vacuum does not truncate, which would lock them out. `event` is null in one that was put back.
CREATE TABLE spotter_private.notes (
    noted_at timestamptz NOT NULL DEFAULT statement_timestamp(),
    due_at timestamptz NOT NULL DEFAULT statement_timestamp(),
    depth integer NOT NULL DEFAULT 0,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    event text
) WITH (
    vacuum_truncate = FALSE, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000
);
ALTER TABLE spotter_private.notes REPLICA IDENTITY FULL;
CREATE INDEX notes_due ON spotter_private.notes (studio_id, due_at);

-- Studios whose notes are slow to sweep, and so are taken apart from the others' until then.
CREATE TABLE spotter_private.slow_studios (studio_id text PRIMARY KEY, until timestamptz NOT NULL);

-- Calls that were waiting as events or tasks become notes.
WITH waiting AS (
    DELETE FROM spotter_private.queue WHERE kind_id IN (
        SELECT id FROM spotter_private.task_kinds
        WHERE owner_id = 'core' AND identifier IN ('client_changed', 'coaches_changed')
    )
    RETURNING data
)

INSERT INTO spotter_private.notes (studio_id, client_id)
SELECT data ->> 'studioId', data ->> 'id'
FROM (
    SELECT data FROM waiting
    UNION
    SELECT data FROM spotter_private.pending_events
    WHERE emitter_id = 'core' AND event_identifier IN ('client_changed', 'coaches_changed')
) AS calls
WHERE data ->> 'studioId' IS NOT NULL AND data ->> 'id' IS NOT NULL;

-- When a scheduled sweep last began, and when one last found nothing and so went unlogged.
ALTER TABLE spotter_private.scheduler_seen ADD began_at timestamptz, ADD quiet_at timestamptz;
