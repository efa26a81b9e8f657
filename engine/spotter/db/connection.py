"""Opening the engine's own connections, and working safely on a caller's."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from spotter.db.engine_connection import EngineConnection
from spotter.db.faults import PassingFault
from spotter.environment import database_timeout
from spotter.errors import SpotterError

Connection = psycopg.Connection[Any]
AsyncConnection = psycopg.AsyncConnection[Any]

BULK_SECONDS = 6 * 3600
"""The deadline for a statement whose time grows with the data, as in a migration or an import."""

# libpq would read the rest of such a password as a host or port, and quote it in its error.
_UNESCAPED_PASSWORD = re.compile(r"postgres(ql)?://[^/@:]*:(?!\d*(/|\?|,|$))[^@]*[/@][^?]*@")
_DRIVER = re.compile(r"^postgresql\+\w+://")  # As SQLAlchemy writes a URL.
_turns: WeakKeyDictionary[AsyncConnection, asyncio.Lock] = WeakKeyDictionary()


class Unreachable(PassingFault):
    """The database did not accept a connection."""


def connect(dsn: str) -> EngineConnection:
    """Open an autocommit connection. Errors never quote the DSN, which may hold a password."""
    patience = database_timeout()
    try:
        conn = EngineConnection.connect(autocommit=True, prepare_threshold=None, **_parameters(dsn))
    except psycopg.Error as error:
        raise Unreachable(f"cannot connect to the database: {describe(error)}") from None
    try:
        conn.configure(patience)
    except BaseException:
        conn.close()
        raise
    return conn


@contextmanager
def deadline(conn: Connection, seconds: float | None) -> Iterator[None]:
    """Let each wait for the server in this block last this long, or with None for ever.
    A host's own connection is left as it is."""
    if not isinstance(conn, EngineConnection):
        yield
        return
    usual, conn.patience = conn.patience, float("inf") if seconds is None else seconds
    try:
        yield
    finally:
        conn.patience = usual


def describe(error: BaseException) -> str:
    """One line about an error. That of a database has neither the statement nor a row's values."""
    if not isinstance(error, psycopg.Error):
        return str(error)
    return error.diag.message_primary or str(error).strip().partition("\n")[0]


def commits_at_once(conn: Connection | AsyncConnection) -> bool:
    """Whether the next statement would be a transaction of its own."""
    return conn.autocommit and conn.pgconn.transaction_status == TransactionStatus.IDLE


@contextmanager
def atomic(conn: Connection) -> Iterator[None]:
    """All or nothing, inside the caller's transaction, which survives a failure.

    `conn.transaction()` alone would commit on an idle connection. Only in autocommit mode,
    where the caller has no transaction, does the block get one of its own.
    """
    if commits_at_once(conn):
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


@asynccontextmanager
async def atomic_async(conn: AsyncConnection) -> AsyncIterator[None]:
    """`atomic`. Tasks that share a connection take turns, or one could roll back another's work."""
    async with _turns.setdefault(conn, asyncio.Lock()):
        if commits_at_once(conn):
            async with conn.transaction():
                yield
            return
        await conn.execute("SAVEPOINT spotter", prepare=False)
        try:
            yield
        except BaseException:
            if not conn.closed:
                await conn.execute("ROLLBACK TO spotter; RELEASE spotter", prepare=False)
            raise
        await conn.execute("RELEASE spotter", prepare=False)


def _parameters(dsn: str) -> dict[str, Any]:
    if not isinstance(dsn, str):
        raise SpotterError(
            f"this opens its own connections, so it takes a DSN and not a {type(dsn).__name__}. "
            "`spotter.dsn_of(connection)` gives one"
        )
    dsn = _DRIVER.sub("postgresql://", dsn)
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
