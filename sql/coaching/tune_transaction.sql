-- JIT and parallel workers cost more than they save on statements this short. Plans are made for
-- the batch at hand, and a frozen process must not keep its studios locked.
SELECT
    set_config('statement_timeout', {{ bind.statement_timeout }}, TRUE) AS statement_timeout,
    set_config('lock_timeout', {{ bind.lock_timeout }}, TRUE) AS lock_timeout,
    set_config('idle_in_transaction_session_timeout', '60s', TRUE) AS idle_in_transaction_session_timeout,
    set_config('jit', 'off', TRUE) AS jit,
    set_config('max_parallel_workers_per_gather', '0', TRUE) AS max_parallel_workers_per_gather,
    set_config('plan_cache_mode', 'force_custom_plan', TRUE) AS plan_cache_mode,
    set_config('work_mem', '64MB', TRUE) AS work_mem,
    set_config('TimeZone', 'UTC', TRUE) AS timezone
