-- name: database
-- Its name, and whether a scheduler has ever swept it.
SELECT current_database() AS name, EXISTS (SELECT FROM spotter_private.scheduler_seen) AS has_been_live

-- name: tables
-- Those to empty.
SELECT schemaname, tablename FROM pg_tables
WHERE (schemaname = 'spotter_private' AND tablename <> ALL({{ bind.kept }}::text[]))
    OR (schemaname = 'spotter_source' AND {{ bind.sources }}::boolean)
ORDER BY schemaname, tablename

-- name: registered_triggers
-- Removes the triggers that no manifest declares.
DELETE FROM spotter_private.triggers WHERE source = 'registered'
