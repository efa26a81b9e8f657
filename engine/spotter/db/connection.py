"""Opening the engine's own connections, and working safely on a caller's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from spotter.db.faults import PassingFault
from spotter.errors import SpotterError

Connection = psycopg.Connection[Any]

# libpq would read the rest of such a password as a host or port, and quote it in its error.
_UNESCAPED_PASSWORD = re.compile(r"postgres(ql)?://[^/@:]*:(?!\d*(/|\?|,|$))[^@]*[/@][^?]*@")


class Unreachable(PassingFault):
    """The database did not accept a connection."""


def connect(dsn: str) -> Connection:
    """Open an autocommit connection. Errors never quote the DSN, which may hold a password."""
    try:
        conn = psycopg.connect(autocommit=True, prepare_threshold=None, **_parameters(dsn))
    except psycopg.Error as error:
        raise Unreachable(f"cannot connect to the database: {describe(error)}") from None
    conn.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    # A pooler invents the process id it reports, and may not keep prepared statements.
    if conn.execute("SELECT pg_backend_pid()").fetchone() == (conn.info.backend_pid,):
        conn.prepare_threshold = 2
    return conn


def describe(error: psycopg.Error) -> str:
    """One line about a database error, without the statement or the row's values."""
    return error.diag.message_primary or str(error).strip().partition("\n")[0]


@contextmanager
def atomic(conn: Connection) -> Iterator[None]:
    """All or nothing, inside the caller's transaction, which survives a failure.

    `conn.transaction()` alone would commit on an idle connection. Only in autocommit mode,
    where the caller has no transaction, does the block get one of its own.
    """
    if conn.autocommit and conn.info.transaction_status == TransactionStatus.IDLE:
        with conn.transaction():
            yield
        return
    conn.execute("SAVEPOINT spotter", prepare=False)
    try:
        yield
    except BaseException:
        if not conn.closed:
            conn.execute("ROLLBACK TO spotter", prepare=False)
            conn.execute("RELEASE spotter", prepare=False)
        raise
    conn.execute("RELEASE spotter", prepare=False)


def _parameters(dsn: str) -> dict[str, Any]:
    if _UNESCAPED_PASSWORD.match(dsn):
        raise SpotterError("the DSN's password holds '@' or '/': write them as %40 and %2F")
    try:
        given = conninfo_to_dict(dsn)
    except (psycopg.Error, UnicodeError) as error:
        if unknown := re.search(r'invalid URI query parameter: "(\w+)"', str(error)):
            raise SpotterError(
                f"libpq has no parameter {unknown[1]!r}: remove it from the DSN"
            ) from None
        raise SpotterError(
            "the DSN is neither a postgresql:// URL nor a list of key=value pairs"
        ) from None
    defaults = {
        "connect_timeout": 10,
        "fallback_application_name": "spotter",
        "keepalives_idle": 30,
        "tcp_user_timeout": 60_000,
    }
    return {**defaults, **given, "client_encoding": "utf8"}
