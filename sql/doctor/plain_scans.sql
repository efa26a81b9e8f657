-- With no index in a plan, each table's conditions all stand in its filter.
SELECT
    set_config('enable_indexscan', 'off', TRUE) AS enable_indexscan,
    set_config('enable_bitmapscan', 'off', TRUE) AS enable_bitmapscan,
    set_config('enable_seqscan', 'on', TRUE) AS enable_seqscan
