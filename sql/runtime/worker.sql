-- What a worker runs, from claiming a task to recording its end.

-- name: kinds
-- Every kind of task that may run.
SELECT id, owner_id, identifier FROM spotter_private.task_kinds WHERE declared

-- name: limits
-- The limits that a worker applies before it reports, so that only SQL states them.
SELECT
    spotter_private.max_attempts() AS attempts,
    spotter_private.event_identifier_pattern() AS event_identifier,
    spotter_private.max_identifier_length() AS identifier_length,
    spotter_private.max_target_length() AS target_length,
    spotter_private.max_delay_days() AS delay_days,
    spotter_private.max_key_length() AS key_length

-- name: stamp
-- A mark that changes whenever `spotter migrate` writes what is installed.
SELECT spotter_private.installation_stamp()

-- name: floors
-- Where each lane's waiting tasks begin.
SELECT * FROM spotter_private.queue_floors(
    {{ bind.kinds }}::integer[], {{ bind.suspects }}::boolean[], {{ bind.now }}
)

-- name: claim
-- Claims a batch for each lane that has room.
SELECT * FROM spotter_private.claim_tasks(
    {{ bind.wishes }}::jsonb, {{ bind.worker }}, {{ bind.lease_time }}, {{ bind.now }}, {{ bind.stamp }}
)

-- name: renew
-- Extends this worker's leases, and says which lease holds each running task.
SELECT * FROM spotter_private.renew_leases(
    {{ bind.leases }}::bigint[], {{ bind.lease_time }}, {{ bind.tasks }}::bigint[]
)

-- name: begin_work
-- Gives a handler's transaction its task's depth and clock.
SELECT
    set_config('spotter.depth', {{ bind.depth }}::text, TRUE),
    CASE WHEN {{ bind.now }}::text IS NOT NULL THEN set_config('spotter.now', {{ bind.now }}, TRUE) END

-- name: hold_lease
-- Whether the lease holds the task. If so, it does until the transaction ends.
SELECT spotter_private.hold_lease({{ bind.task }}, {{ bind.lease }})

-- name: progress
-- Stores a progress report, with the tasks that it causes.
SELECT spotter_private.report_progress(
    {{ bind.task }}, {{ bind.lease }}, {{ bind.report }}::jsonb, {{ bind.children }}::jsonb, {{ bind.now }}
)

-- name: log
-- Adds a line to a task's log.
SELECT spotter_private.report_log({{ bind.task }}, {{ bind.lease }}, {{ bind.entry }}::jsonb)

-- name: finish
-- Records final outcomes, and returns the tasks whose outcome was refused.
SELECT spotter_private.finish_tasks(
    {{ bind.ids }}::bigint[], {{ bind.leases }}::bigint[], {{ bind.results }}::jsonb,
    {{ bind.errors }}::jsonb, {{ bind.children }}::jsonb, {{ bind.events }}::jsonb,
    {{ bind.spent }}::bigint[], {{ bind.now }}
)

-- name: requeue
-- Puts tasks back in the queue.
SELECT spotter_private.requeue_tasks({{ bind.returns }}::jsonb, {{ bind.now }})

-- name: reap
-- Takes back the tasks of expired leases, and of a dead worker.
SELECT spotter_private.reap_leases({{ bind.dead_worker }}, {{ bind.now }})

-- name: has_suspects
-- Whether a task that lost its lease waits to run by itself.
SELECT spotter_private.has_suspects({{ bind.kinds }}::integer[], {{ bind.now }})

-- name: limit_idle_transaction
-- Has the server end this transaction, and so free its locks, if its process goes silent.
SELECT set_config('idle_in_transaction_session_timeout', {{ bind.milliseconds }}::text, TRUE)
