-- name: begin_migration
-- Makes a second `migrate` wait until this transaction ends.
SELECT pg_advisory_xact_lock(hashtextextended('spotter migrate', 0))

-- name: enter_yoyo_schema
-- yoyo's records get a schema of their own, apart from those of a host that also uses yoyo.
DO $$ BEGIN
    IF to_regnamespace('spotter_migrations') IS NULL THEN
        CREATE SCHEMA spotter_migrations;
    END IF;
END $$;

SET LOCAL search_path = spotter_migrations;

-- name: installed
-- What the last `migrate` recorded.
SELECT version, routines_hash, override_hash FROM spotter_private.installation

-- name: record_installation
-- Notes which code the database now suits.
INSERT INTO spotter_private.installation (version, routines_hash)
VALUES ({{ bind.version }}, {{ bind.routines_hash }})
ON CONFLICT (only_row) DO UPDATE
SET version = excluded.version, routines_hash = excluded.routines_hash
