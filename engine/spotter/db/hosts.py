"""Finding the psycopg connection in whatever a host holds, and keeping to its library's rules.

Neither Django nor SQLAlchemy is imported here: a host that passes their objects has done that.
"""

import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.pq import PipelineStatus

from spotter.db.connection import AsyncConnection, Connection, describe
from spotter.db.faults import MissingPrivilege
from spotter.db.schema import NOT_INSTALLED, SchemaMismatch
from spotter.errors import SpotterError

HostConnection = Any
"""psycopg's connection, Django's, or SQLAlchemy's connection or session."""

_IN_SQL = "or call the SQL functions, as in SELECT spotter.form_filled(studio_id, id)"
_ADVICE = {
    "psycopg2": "this is a psycopg2 connection, and Spotter needs psycopg 3. Install `psycopg`, "
    f"which Django then prefers and SQLAlchemy uses with postgresql+psycopg:// URLs; {_IN_SQL}",
    "asyncpg": "this is an asyncpg connection, and Spotter needs psycopg 3. Use that driver, "
    f"which SQLAlchemy does with postgresql+psycopg:// URLs; {_IN_SQL}",
}
_TAKES: dict[type, str] = {
    psycopg.Connection: "Spotter takes psycopg's connection, Django's, or SQLAlchemy's connection "
    "or session, and not a {}. AsyncSpotter takes the async ones",
    psycopg.AsyncConnection: "AsyncSpotter takes psycopg's AsyncConnection, or SQLAlchemy's async "
    "connection or session, and not a {}. With any other, as with Django's under sync_to_async, "
    "use Spotter",
}


@contextmanager
def joining(given: HostConnection) -> Iterator[Connection]:
    """The psycopg connection, on which the host's own commit and rollback will cover our work."""
    with _unwrapping(given) as conn:
        _require(conn, psycopg.Connection)
        with _explaining(conn):
            yield conn


@asynccontextmanager
async def joining_async(given: HostConnection) -> AsyncIterator[AsyncConnection]:
    if _is(given, "sqlalchemy.ext.asyncio", "async_scoped_session"):
        given = given()
    wrapped = _is(given, "sqlalchemy.ext.asyncio", "AsyncSession", "AsyncConnection")
    conn = await given.run_sync(_begun) if wrapped else given
    _require(conn, psycopg.AsyncConnection)
    try:
        with _explaining(conn):
            yield conn
    finally:
        if wrapped and conn.closed:
            await given.run_sync(_invalidate)


def dsn_of(given: HostConnection) -> str:
    """The DSN of a connection, password included, for the methods that open their own."""
    if _is(given, "sqlalchemy", "Engine"):
        with given.connect() as borrowed:
            return dsn_of(borrowed)
    with joining(given) as conn:
        return make_conninfo(conn.info.dsn, password=conn.info.password or None)


def _unwrapping(given: HostConnection) -> AbstractContextManager[Any]:
    if isinstance(given, psycopg.Connection):
        return nullcontext(given)
    if _is(given, "django.utils.connection", "ConnectionProxy") or _is(
        given, "django.db.backends.base.base", "BaseDatabaseWrapper"
    ):
        return _djangos(given)
    if _is(given, "sqlalchemy.orm", "scoped_session"):
        return _sqlalchemys(given())
    if _is(given, "sqlalchemy.orm", "Session") or _is(given, "sqlalchemy", "Connection"):
        return _sqlalchemys(given)
    return nullcontext(given)


@contextmanager
def _djangos(database: Any) -> Iterator[Any]:
    """What Django does around a statement of its own."""
    database.cursor().close()  # Connects, after a health check, and checks the thread.
    database.validate_no_broken_transaction()
    with database.wrap_database_errors:  # So it knows to replace a connection that broke.
        yield database.connection


@contextmanager
def _sqlalchemys(given: Any) -> Iterator[Any]:
    conn = _begun(given)
    try:
        yield conn
    finally:
        if isinstance(conn, psycopg.Connection) and conn.closed:
            _invalidate(given)


def _begun(given: Any) -> Any:
    """SQLAlchemy's commit and rollback do nothing unless it has begun a transaction itself."""
    if _is(given, "sqlalchemy.orm", "Session"):
        # As before a query of its own. We may be called from a hook of the flush itself.
        if given.autoflush and not given._flushing:
            given.flush()
        given = given.connection()
    if not given.in_transaction():
        given.begin()
    return given.connection.driver_connection


def _invalidate(given: Any) -> None:
    (given.connection() if _is(given, "sqlalchemy.orm", "Session") else given).invalidate()


def _is(given: object, module: str, *classes: str) -> bool:
    found = sys.modules.get(module)
    return found is not None and isinstance(given, tuple(getattr(found, name) for name in classes))


def _require(conn: Any, wanted: type[psycopg.BaseConnection[Any]]) -> None:
    if not isinstance(conn, wanted):
        packages = {kind.__module__.partition(".")[0] for kind in type(conn).__mro__}
        usual = _TAKES[wanted].format(type(conn).__name__)
        raise SpotterError(next((_ADVICE[name] for name in packages & _ADVICE.keys()), usual))
    if conn.pgconn.pipeline_status != PipelineStatus.OFF:
        # After an error, a pipeline skips the rollback that keeps the host's transaction usable.
        raise SpotterError(f"call Spotter outside the connection's pipeline, {_IN_SQL}")


@contextmanager
def _explaining(conn: psycopg.BaseConnection[Any]) -> Iterator[None]:
    """The errors of a database that has not been set up for the call."""
    try:
        yield
    except psycopg.errors.InsufficientPrivilege as error:
        raise MissingPrivilege(describe(error), conn.info.user) from None
    except NOT_INSTALLED as error:
        if "spotter" not in describe(error):
            raise
        raise SchemaMismatch(f"{describe(error)}: run `spotter migrate`") from None
