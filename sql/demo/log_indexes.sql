-- Building these after the rows are in is several times faster than keeping them up row by row.
SELECT
    CASE
        WHEN con.oid IS NULL THEN format('DROP INDEX %s', idx.indexrelid::regclass)
        ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', idx.indrelid::regclass, con.conname)
    END AS remove,
    CASE
        WHEN con.oid IS NULL THEN pg_get_indexdef(idx.indexrelid)
        ELSE format('ALTER TABLE %s ADD %s', idx.indrelid::regclass, pg_get_constraintdef(con.oid))
    END AS restore
FROM pg_index AS idx
LEFT JOIN pg_constraint AS con ON con.conindid = idx.indexrelid
WHERE idx.indrelid IN ('spotter_source.meal_logs'::regclass, 'spotter_source.workout_logs'::regclass)
