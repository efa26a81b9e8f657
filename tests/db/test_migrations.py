import pytest

from spotter.db import schema
from spotter.db.connection import connect
from spotter.db.templates import SQL_ROOT
from testbed.processes import Cli, wait_for_blocked

MIGRATIONS = sorted(path.stem for path in (SQL_ROOT / "migrations").glob("*.sql"))


def recorded(conn):
    query = "SELECT migration_id FROM spotter_migrations._yoyo_migration ORDER BY 1"
    return [name for (name,) in conn.execute(query)]


def test_a_second_migrate_applies_nothing(empty_dsn):
    cli = Cli(empty_dsn)
    assert cli.json("migrate") == {"applied": MIGRATIONS}
    assert cli.json("migrate") == {"applied": []}


def test_two_migrates_at_once_apply_each_migration_once(empty_dsn):
    cli = Cli(empty_dsn)
    with connect(empty_dsn) as gate, connect(empty_dsn) as conn:
        with gate.transaction():
            gate.execute("SELECT pg_advisory_xact_lock(hashtextextended('spotter migrate', 0))")
            children = [cli.start("migrate"), cli.start("migrate")]
            for child in children:
                assert "the lock of `migrate`" in child.stderr.readline()
        output = "".join(child.communicate()[0] for child in children)
        assert [child.returncode for child in children] == [0, 0]
        assert [output.count(name) for name in MIGRATIONS] == [1] * len(MIGRATIONS)
        assert recorded(conn) == MIGRATIONS


def test_migrate_recovers_from_a_kill_in_the_middle(empty_dsn):
    cli = Cli(empty_dsn)
    with connect(empty_dsn) as gate, connect(empty_dsn) as conn:
        with gate.transaction(force_rollback=True):
            gate.execute("CREATE SCHEMA spotter_private")
            child = cli.start("migrate")
            wait_for_blocked(conn)
            child.kill()
            child.wait()
        cli("migrate")
        assert recorded(conn) == MIGRATIONS
        schema.require_current(conn)


def test_a_hosts_own_yoyo_records_do_not_hide_ours(empty_dsn):
    with connect(empty_dsn) as conn:
        conn.execute("CREATE TABLE _yoyo_migration (migration_hash text, migration_id text)")
        conn.execute(
            "INSERT INTO _yoyo_migration VALUES (encode(sha256(%s), 'hex'), %s)",
            [MIGRATIONS[0].encode(), MIGRATIONS[0]],
        )
    assert Cli(empty_dsn).json("migrate") == {"applied": MIGRATIONS}


def test_a_newer_schema_is_refused(conn, cli):
    conn.execute("UPDATE spotter_private.installation SET version = version + 1")
    assert "upgrade spotter-engine" in cli("migrate", code=1).stderr
    with pytest.raises(schema.SchemaMismatch, match="upgrade"):
        schema.require_current(conn)


def test_migration_files_are_ascii():
    # yoyo reads them in the locale's encoding.
    assert all(path.read_bytes().isascii() for path in (SQL_ROOT / "migrations").glob("*.sql"))
