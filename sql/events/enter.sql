-- A wait for a lock becomes an error that the event function can queue its event on. The caller's
-- own limit is read first, to be put back: a local setting outlives a released savepoint.
SELECT
    found.*, set_config('lock_timeout', {{ bind.lock_timeout }}, TRUE) AS own_lock_timeout
FROM (
    SELECT
        version, routines_hash, override_hash,
        current_setting('lock_timeout') AS lock_timeout,
        current_setting('transaction_isolation') AS isolation
    FROM spotter_private.installation
    OFFSET 0
) AS found
