import time
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from spotter.db.connection import atomic, connect, deadline
from spotter.db.faults import is_passing
from spotter.db.statement import Statement
from testbed.processes import Cli, eventually
from testbed.proxy import Proxy
from tests.support.pooler import pgbouncer


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("host={folder} password=hunter2", "cannot connect"),
        ("postgresql://me:hunter2@/db?host={folder}", "cannot connect"),
        ("postgresql://me:x@hunter2@/db?host={folder}", "%40"),
        ("postgresql://me:hunter2/x@/db?host={folder}", "%2F"),
        ("postgresql://me:hunter2%zz@/db?host={folder}", "neither"),
        ("postgresql://me:hunter2@/db?host={folder}&schema=public", "no parameter 'schema'"),
        ("mysql://me:hunter2@/db", "neither"),
    ],
)
def test_a_bad_dsn_gets_one_line_without_the_password(address, cause, tmp_path):
    error = Cli(address.format(folder=tmp_path))("migrate", code=1).stderr
    assert cause in error
    assert "hunter2" not in error
    assert error.count("\n") == 1


def test_atomic_never_commits_and_survives_a_failure(dsn, conn):
    conn.execute("CREATE TABLE notes (n int)")
    with psycopg.connect(dsn) as caller:
        with atomic(caller):
            caller.execute("INSERT INTO notes VALUES (1)")
        with pytest.raises(psycopg.errors.DivisionByZero), atomic(caller):
            caller.execute("INSERT INTO notes VALUES (2)")
            caller.execute("SELECT 1 / 0")
        assert caller.execute("SELECT n FROM notes").fetchall() == [(1,)]
        assert conn.execute("SELECT n FROM notes").fetchall() == []


def test_a_silent_connection_is_dropped_and_the_server_frees_its_locks(conn, dsn, monkeypatch):
    monkeypatch.setenv("SPOTTER_DATABASE_TIMEOUT", "0.3")
    proxy = Proxy(dsn)
    proxy.hang_on(b"unheard")
    with proxy.listening() as address, connect(address) as hung:
        with pytest.raises(psycopg.Error, match=r"within 0\.3 s") as caught, hung.transaction():
            hung.execute("SELECT pg_advisory_xact_lock(1)")
            hung.execute("SELECT 'unheard'")
        assert hung.closed and is_passing(caught.value)
        eventually(lambda: conn.execute("SELECT pg_try_advisory_xact_lock(1)").fetchone()[0])


def test_a_statement_past_its_deadline_leaves_the_queue_for_its_lock(conn, dsn):
    conn.execute("SELECT pg_advisory_lock(1)")
    with connect(dsn) as late, deadline(late, 0.1), pytest.raises(psycopg.OperationalError):
        late.execute("SELECT pg_advisory_lock(1)")
    eventually(lambda: not conn.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)


def test_a_block_can_lengthen_the_deadline_and_leaves_a_hosts_connection(dsn, monkeypatch):
    monkeypatch.setenv("SPOTTER_STATEMENT_TIMEOUT", "600")
    with connect(dsn) as ours, psycopg.connect(dsn) as hosts:
        assert ours.patience > 600
        with deadline(ours, 0.01), deadline(hosts, 0.01):
            hosts.execute("SELECT pg_sleep(0.2)")
            with deadline(ours, None):
                ours.execute("SELECT pg_sleep(0.2)")
            with pytest.raises(psycopg.OperationalError):
                ours.execute("SELECT pg_sleep(30)")


@pytest.mark.parametrize("route", [nullcontext, pgbouncer])
def test_the_roles_defaults_do_not_reach_the_engines_statements(conn, dsn, route):
    defaults = {
        "default_transaction_isolation": "repeatable read",
        "DateStyle": "SQL, DMY",
        "IntervalStyle": "sql_standard",
        "statement_timeout": "200ms",
        "lock_timeout": "1ms",
        "idle_in_transaction_session_timeout": "200ms",
    }
    if conn.info.server_version >= 170_000:
        defaults["transaction_timeout"] = "200ms"
    for name, value in defaults.items():
        conn.execute(f"ALTER ROLE postgres IN DATABASE {conn.info.dbname} SET {name} = '{value}'")
    probe = Statement("""
        SELECT current_setting('transaction_isolation') AS level, interval '-1 day 2 hours' AS span,
            timestamptz '2026-06-01 09:00Z' AS moment, current_setting('lock_timeout') AS wait
        FROM pg_sleep(0.25)
    """)
    june = datetime(2026, 6, 1, 9, tzinfo=UTC)
    with route(dsn) as address, connect(address) as ours:
        assert probe.row(ours) == ("read committed", timedelta(hours=-22), june, "0")
        with ours.transaction():
            time.sleep(0.25)
            assert probe.row(ours) == ("read committed", timedelta(hours=-22), june, "0")
        Statement("VACUUM spotter_private.watchers").run(ours)
        with psycopg.connect(address) as hosts:
            for name, value in defaults.items():
                assert hosts.execute(f"SHOW {name}").fetchone() == (value,)


@pytest.mark.parametrize(
    ("state", "passing"),
    [
        *((state, True) for state in ("55P03", "57014", "25P04", "40P01", "25006", "53100")),
        *((state, False) for state in ("42P01", "22012", "23505", "54000", "0A000", "42501")),
    ],
)
def test_errors_are_sorted_by_what_the_server_says(server, state, passing):
    with connect(server.conninfo()) as conn, pytest.raises(psycopg.Error) as caught:
        conn.execute(f"DO $$ BEGIN RAISE SQLSTATE '{state}'; END $$")
    assert is_passing(caught.value) is passing
