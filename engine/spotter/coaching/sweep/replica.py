"""The read replica that a sweep screens on, for as long as it can be trusted."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import psycopg

from spotter.coaching.sweep.screen import Screening
from spotter.db.connection import Connection, Unreachable, connect, describe
from spotter.db.templates import sql
from spotter.errors import InvalidInput, SpotterError

log = logging.getLogger("spotter.coaching")

_PAUSE = 0.02
# A refused connection has no SQLSTATE. The second wording is PgBouncer's.
_NO_SUCH_DATABASE = re.compile(r'database ".*" does not exist|no such database')

TryOnReplica = Callable[[Callable[[Connection], Screening]], Screening | None]
"""Runs a screen there. None means that the primary must do it."""


def check_replica(dsn: str, primary: Connection) -> None:
    """Refuses a DSN that is wrong, or another database's. A replica may be away."""
    try:
        with _connect(dsn) as conn:
            _require_same_database(_standing(conn), _standing(primary))
    except Unreachable as error:
        log.warning("the replica cannot be reached: %s", error)


def why_unfit(dsn: str, primary: Connection, patience: float) -> str | None:
    """Why a sweep cannot screen there now, if it cannot. It refuses what `check_replica` does."""
    try:
        with _connect(dsn) as conn:
            return _catch_up(conn, primary, patience)
    except (Unreachable, psycopg.OperationalError) as error:
        return f"cannot be reached: {describe(error)}"


class Replica:
    def __init__(self, dsn: str | None) -> None:
        self._dsn = dsn

    @classmethod
    def caught_up(cls, dsn: str | None, primary: Connection, patience: float) -> Self:
        """Waits until it has all that the primary has committed, so that lag delays no item."""
        if not dsn:
            return cls(None)
        if reason := why_unfit(dsn, primary, patience):
            log.warning("this sweep screens on the primary, since the replica %s", reason)
        return cls(None if reason else dsn)

    @contextmanager
    def session(self) -> Iterator[TryOnReplica]:
        """For one thread, which gets a connection of its own."""
        conn: Connection | None = None

        def try_there(screen: Callable[[Connection], Screening]) -> Screening | None:
            nonlocal conn
            if not (dsn := self._dsn):
                return None
            try:
                conn = conn if conn and not conn.closed else connect(dsn)
                if (result := screen(conn)).trouble:
                    raise result.trouble
            except (psycopg.Error, SpotterError) as error:
                if isinstance(error, Unreachable):
                    self._dsn = None
                log.warning("a batch is screened on the primary; the replica: %s", describe(error))
                return None
            return result

        try:
            yield try_there
        finally:
            if conn:
                conn.close()


def _catch_up(conn: Connection, to_primary: Connection, patience: float) -> str | None:
    give_up_at, primary = time.monotonic() + patience, _standing(to_primary)
    _require_same_database(replica := _standing(conn), primary)
    if not replica.in_recovery:
        if replica.started_at == primary.started_at:
            return "is the primary itself"
        return "has been promoted, and no longer follows the primary"
    if replica.position < primary.position:
        sql("coaching/sweep/replica#complete_the_log").run(to_primary)
    while replica.position < primary.position:
        if time.monotonic() > give_up_at:
            return f"is more than {patience:g} s behind"
        time.sleep(_PAUSE)
        replica = _standing(conn)
    return None


def _require_same_database(replica: Any, primary: Any) -> None:
    if (replica.cluster, replica.database) != (primary.cluster, primary.database):
        raise InvalidInput(
            "SPOTTER_REPLICA_DSN names another database: it must be a streaming replica of "
            "the primary, with the same database name"
        )


def _standing(conn: Connection) -> Any:
    return sql("coaching/sweep/replica#server_standing").row(conn)


def _connect(dsn: str) -> Connection:
    try:
        return connect(dsn)
    except SpotterError as error:
        if isinstance(error, Unreachable) and not _NO_SUCH_DATABASE.search(str(error)):
            raise
        raise InvalidInput(f"SPOTTER_REPLICA_DSN is wrong: {error}") from None
