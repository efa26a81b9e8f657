-- Extends the leases that still exist, and lists the tasks that they still hold.
WITH renewed AS (
    UPDATE spotter_private.leases SET expires_at = clock_timestamp() + {{ bind.lease_time }}
    WHERE id IN (
        SELECT id FROM spotter_private.leases WHERE id = ANY({{ bind.leases }}::bigint[])
        FOR UPDATE SKIP LOCKED
    )
)

SELECT id, lease_id FROM spotter_private.queue
WHERE id = ANY({{ bind.tasks }}::bigint[]) AND lease_id IS NOT NULL
