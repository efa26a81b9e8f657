-- One writer for each studio. These locks end with the transaction, so a pooler cannot strand them.
-- A lock for each of 20,000 studios would not fit in shared memory. So studios fall into 256
-- groups. A writer shares its studio's group, and a very large change takes whole groups.

CREATE OR REPLACE FUNCTION spotter_private.studio_lock(studio_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended('spotter studio ' || studio_id, 0);

CREATE OR REPLACE FUNCTION spotter_private.studio_group_lock(studio_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended('spotter studios', spotter_private.studio_lock(studio_id) & 255);

-- Returns the studios that it locked, without waiting for the others. In a group that is in use,
-- a very large change takes its studios one by one, up to a thousand.
CREATE OR REPLACE FUNCTION spotter_private.try_lock_studios(studio_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
    id text;
    taken text[] := '{}';
    singles integer := 0;
BEGIN
    FOREACH id IN ARRAY studio_ids LOOP
        IF cardinality(studio_ids) <= 500 OR NOT pg_try_advisory_xact_lock(spotter_private.studio_group_lock(id)) THEN
            CONTINUE WHEN singles = 1000;
            CONTINUE WHEN NOT pg_try_advisory_xact_lock_shared(spotter_private.studio_group_lock(id));
            CONTINUE WHEN NOT pg_try_advisory_xact_lock(spotter_private.studio_lock(id));
            singles := singles + 1;
        END IF;
        taken := taken || id;
    END LOOP;
    RETURN taken;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.lock_studio(studio_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(spotter_private.studio_group_lock(studio_id));
    PERFORM pg_advisory_xact_lock(spotter_private.studio_lock(studio_id));
END $$;
