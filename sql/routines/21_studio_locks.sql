-- One writer per studio. These locks end with the transaction, so a pooler cannot strand them.
-- Every writer also shares one lock on all studios, which a very large change takes for itself:
-- a lock for each of 20,000 studios would not fit in shared memory.

CREATE OR REPLACE FUNCTION spotter_private.studio_lock(studio_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(coalesce('spotter studio ' || studio_id, 'spotter studios'), 0);

-- Returns the studios it locked, without waiting for the others.
CREATE OR REPLACE FUNCTION spotter_private.try_lock_studios(studio_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT pg_try_advisory_xact_lock_shared(spotter_private.studio_lock(NULL)) THEN
        RETURN '{}';
    END IF;
    RETURN ARRAY(
        SELECT id FROM unnest(studio_ids) AS id
        WHERE pg_try_advisory_xact_lock(spotter_private.studio_lock(id))
    );
END $$;

CREATE OR REPLACE FUNCTION spotter_private.lock_studios(studio_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(studio_ids) > 500 THEN
        PERFORM pg_advisory_xact_lock(spotter_private.studio_lock(NULL));
    ELSE
        PERFORM pg_advisory_xact_lock_shared(spotter_private.studio_lock(NULL));
        PERFORM pg_advisory_xact_lock(spotter_private.studio_lock(id))
        FROM (SELECT id FROM unnest(studio_ids) AS id ORDER BY id) AS in_order;
    END IF;
    RETURN studio_ids;
END $$;
