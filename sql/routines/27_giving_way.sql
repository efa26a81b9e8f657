-- Spotter never keeps the host waiting. Each of its own coaching transactions shares this lock,
-- which nobody takes exclusively: it only marks them in pg_locks.
CREATE OR REPLACE FUNCTION spotter_private.mark_own_transaction() RETURNS void
LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock_shared(hashtext('spotter transaction'), 0)
$$;

-- Ends those that have blocked another session for `patience`. A cancel would not do: a frozen
-- process would keep its locks. Returns how many it ended, or null if none is open.
CREATE OR REPLACE FUNCTION spotter_private.end_blockers(patience interval) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    own integer[];
    waiting integer[];
    blocker integer;
    ended bigint := 0;
BEGIN
    SELECT
        array_agg(pid) FILTER (
            WHERE locktype = 'advisory' AND classid = hashtext('spotter transaction')::oid AND objsubid = 2
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        ),
        array_agg(pid) FILTER (WHERE waitstart < clock_timestamp() - patience)
    INTO own, waiting
    FROM pg_locks;
    FOR blocker IN
        SELECT unnest(pg_blocking_pids(waiter)) FROM unnest(waiting) AS waiter WHERE waiter <> ALL(own)
        INTERSECT
        SELECT unnest(own)
    LOOP
        BEGIN
            ended := ended + pg_terminate_backend(blocker)::integer;
        EXCEPTION WHEN insufficient_privilege THEN
            RAISE WARNING 'Spotter may not end the session %, which belongs to another role', blocker;
        END;
    END LOOP;
    RETURN CASE WHEN own IS NOT NULL THEN ended END;
END $$;

-- Keeps that watch until none is open. It runs in the server, so it goes on if its caller freezes.
CREATE OR REPLACE PROCEDURE spotter_private.watch_for_blockers(patience interval, at_most interval)
LANGUAGE plpgsql AS $$
DECLARE
    until timestamptz := clock_timestamp() + at_most;
BEGIN
    LOOP
        PERFORM pg_sleep(0.1);
        EXIT WHEN spotter_private.end_blockers(patience) IS NULL OR clock_timestamp() > until;
        COMMIT; -- A snapshot that stayed open would hold vacuum back.
    END LOOP;
END $$;
