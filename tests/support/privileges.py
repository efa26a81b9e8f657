"""Trying everything that a role could do to Spotter's functions, views and tables."""

import psycopg

_ATTEMPTS = """
    SELECT 'use', oid::regproc::text, format('%s %s(%s)',
        CASE prokind WHEN 'p' THEN 'CALL' ELSE 'SELECT' END, oid::regproc, (
        SELECT string_agg('NULL::' || type::regtype, ', ') FROM unnest(proargtypes) AS type
    ))
    FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^spotter'
    UNION ALL
    SELECT 'drop', oid::regproc::text, format('DROP ROUTINE %s CASCADE', oid::regprocedure)
    FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^spotter'
    UNION ALL
    SELECT action, oid::regclass::text, format(statement, oid::regclass, (
        SELECT min(attname::text) FROM pg_attribute
        WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
            AND pg_column_is_updatable(attrelid, attnum, FALSE)
    ))
    FROM pg_class, (VALUES
        ('use', 'rv', 'SELECT * FROM %s'),
        ('insert', 'rv', 'INSERT INTO %s DEFAULT VALUES'),
        ('update', 'rv', 'UPDATE %s SET "%s" = DEFAULT'),
        ('delete', 'rv', 'DELETE FROM %s'),
        ('truncate', 'r', 'TRUNCATE %s CASCADE'),
        ('drop', 'r', 'DROP TABLE %s CASCADE'),
        ('drop', 'v', 'DROP VIEW %s CASCADE')
    ) AS attempt (action, kinds, statement)
    WHERE relnamespace::regnamespace::text ~ '^spotter' AND strpos(kinds, relkind::text) > 0
        AND (action IN ('use', 'drop') OR pg_relation_is_updatable(oid, FALSE) > 0)"""


def attempts(conn):
    """Each is an action, an object's name and a statement."""
    return conn.execute(_ATTEMPTS).fetchall()


def what_succeeds(dsn, attempts):
    """The actions and names that were not denied. A complaint about the nulls is no denial."""
    allowed = set()
    with psycopg.connect(dsn) as conn:
        for action, name, statement in attempts:
            try:
                conn.execute(statement)
            except psycopg.errors.InsufficientPrivilege:
                continue
            except psycopg.DatabaseError:
                pass
            finally:
                conn.rollback()
            allowed.add((action, name))
    return allowed
