"""The coaching side behind PgBouncer in transaction mode."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg

from testbed.chaos import audit, platform
from testbed.chaos.host import Host
from testbed.chaos.run import settle
from testbed.processes import eventually
from testbed.receiver import Receiver
from tests.support.pooler import pgbouncer

POOL_SIZE = 6
SESSION_STATE = """
    SELECT name FROM pg_settings WHERE source = 'session'
        AND name NOT IN ('application_name', 'transaction_isolation') -- PgBouncer's, and BEGIN's.
    UNION ALL SELECT name FROM pg_prepared_statements
    UNION ALL SELECT pg_listening_channels()
    UNION ALL SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
    UNION ALL SELECT 'an advisory lock' FROM pg_locks
        WHERE locktype = 'advisory' AND pid = pg_backend_pid()
"""


def left_in_sessions(pooled):
    """A transaction keeps its server connection, so as many as the pool holds visit them all."""
    with ExitStack() as stack:
        left = []
        for _ in range(POOL_SIZE):
            conn = stack.enter_context(psycopg.connect(pooled, autocommit=True))
            stack.enter_context(conn.transaction())
            left += conn.execute(SESSION_STATE).fetchall()
        return left


def test_two_migrations_at_once_through_pgbouncer(cli, empty_dsn):
    with pgbouncer(empty_dsn, POOL_SIZE) as pooled:
        for migration in [cli.start("migrate", "--dsn", pooled) for _ in range(2)]:
            stderr = migration.communicate(timeout=60)[1]
            assert migration.returncode == 0, stderr
        assert cli.json("sweep", "--dsn", pooled)["failures"] == []
        assert left_in_sessions(pooled) == []


def test_workers_sweepers_and_event_functions_behind_pgbouncer(cli, conn, dsn, tmp_path):
    platform.build(conn, trainees=200, seed=1)
    log = tmp_path / "workers.log"
    with pgbouncer(dsn, POOL_SIZE) as pooled, Receiver().listening() as receiver:
        arguments = ["worker", "--dsn", pooled, "--app", platform.APP]
        with log.open("a") as file:
            workers = [cli.start(*arguments, env=receiver.environment(), stderr=file) for _ in "ab"]
        eventually(lambda: log.read_text().count("worker started") == 2)

        host = Host(pooled, seed=1, prepare_threshold=None)
        with ThreadPoolExecutor(2) as sweepers:
            sweeps = sweepers.map(lambda _: cli.json("sweep", "--dsn", pooled), range(4))
            host.transact(50)
        assert settle(conn) == []
        for worker in workers:
            worker.terminate()
        assert [worker.wait(30) for worker in workers] == [0, 0]
        assert left_in_sessions(pooled) == []

    audit.ask_the_model(conn, dsn)
    assert list(audit.problems(conn, host.acknowledged, receiver.accepted)) == []
    assert len(receiver.accepted) == len({message["id"] for message in receiver.accepted})
    assert [sweep["failures"] for sweep in sweeps] == [[]] * 4
    unusual = [line for line in log.read_text().splitlines() if '"info"' not in line]
    assert [line for line in unusual if '"chaos"' not in line] == []
    assert conn.execute("SELECT FROM spotter_private.leases").rowcount == 0
