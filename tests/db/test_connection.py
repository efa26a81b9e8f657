import psycopg
import pytest

from spotter.db.connection import atomic
from testbed.processes import Cli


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
