-- A frozen process must not keep its row locks for longer than it would keep a lease.
SELECT set_config('idle_in_transaction_session_timeout', {{ bind.milliseconds }}::text, TRUE)
