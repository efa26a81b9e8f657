-- A table, or the partitioned table that it is a part of.
SELECT
    format('%s.%I', class.relnamespace::regnamespace, class.relname) AS name,
    class.relkind = 'p' AS partitioned,
    string_agg(format('%I %s', col.attname, format_type(col.atttypid, col.atttypmod)), ', ') AS definitions,
    array_remove(array_agg(CASE WHEN col.atttypid = 'varchar'::regtype THEN quote_ident(col.attname) END), NULL) AS varchar_columns,
    array_remove(array_agg(CASE
        WHEN col.attlen > 0 OR col.atttypid = 'numeric'::regtype
            OR (col.atttypid = 'varchar'::regtype AND col.atttypmod BETWEEN 0 AND 260)
            THEN quote_ident(col.attname)
    END ORDER BY col.attnum), NULL) AS short_columns
FROM to_regclass(format('%I.%I', {{ bind.schema }}::text, {{ bind.table }}::text)) AS scanned (oid)
JOIN pg_class AS class ON class.oid = coalesce(pg_partition_root(scanned.oid), scanned.oid)
JOIN pg_attribute AS col ON col.attrelid = class.oid AND col.attnum > 0 AND NOT col.attisdropped
WHERE class.relkind IN ('r', 'p', 'm')
GROUP BY class.relnamespace, class.relname, class.relkind
