-- Tables that are not Spotter's. It must work on a database that was never migrated.
SELECT class.oid::regclass::text
FROM pg_class AS class
JOIN pg_namespace AS space ON space.oid = class.relnamespace
WHERE class.relkind IN ('r', 'p', 'f')
    AND space.nspname !~ '^(pg_|information_schema$|spotter(_private|_source|_migrations)?$)'
LIMIT 1
