-- name: server_standing
-- Which database this is, and how much of its log a primary has written or a replica has replayed.
SELECT
    (SELECT system_identifier FROM pg_control_system()) AS cluster,
    (SELECT oid FROM pg_database WHERE datname = current_database()) AS database,
    pg_is_in_recovery() AS in_recovery,
    pg_postmaster_start_time() AS started_at,
    CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END - '0/0'::pg_lsn AS position

-- name: complete_the_log
-- An idle primary may have flushed half a record, which no replica can replay. A commit flushes the rest.
SELECT pg_current_xact_id()
