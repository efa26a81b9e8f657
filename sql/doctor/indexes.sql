-- A table's usable B-tree indexes. A failed CREATE INDEX CONCURRENTLY leaves one that is not valid.
SELECT
    ARRAY(
        SELECT pg_get_indexdef(idx.indexrelid, place, TRUE) FROM generate_series(1, idx.indnkeyatts) AS place
    ) AS keys,
    coalesce(string_to_array(pg_get_expr(idx.indpred, idx.indrelid, TRUE), ' AND '), '{}') AS conditions,
    regexp_replace(substring(pg_get_indexdef(idx.indexrelid, 0, TRUE) FROM ' USING btree (.*)$'), '\s*\n\s*', ' ', 'g') AS definition
FROM pg_index AS idx
JOIN pg_class AS class ON class.oid = idx.indexrelid
JOIN pg_am AS method ON method.oid = class.relam
WHERE idx.indrelid = {{ bind.table }}::text::regclass AND idx.indisvalid AND method.amname = 'btree'
