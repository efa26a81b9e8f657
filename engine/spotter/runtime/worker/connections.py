"""A worker's connections, and carrying on when the database goes away."""

import selectors
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg.pq import TransactionStatus

from spotter.db.connection import Connection, connect
from spotter.db.faults import is_stale_plan


class Pool:
    """Opens connections on demand and never queues, so no task can hold up a heartbeat."""

    def __init__(self, dsn: str, most_idle: int = 8) -> None:
        self._dsn, self._most_idle = dsn, most_idle
        self._idle: deque[Connection] = deque()
        self._closed = False

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        conn = self._take()
        try:
            yield conn
        except psycopg.Error as error:
            # What broke this one has most likely broken the idle ones: a dead path, a changed
            # column, or a demoted server, whose DSN may now lead to the new primary.
            demoted = isinstance(error, psycopg.errors.ReadOnlySqlTransaction)
            if conn.closed or demoted or is_stale_plan(error):
                conn.close()
                self._close_idle()
            raise
        finally:
            clean = conn.info.transaction_status == TransactionStatus.IDLE and conn.autocommit
            if clean and not self._closed and len(self._idle) < self._most_idle:
                self._idle.append(conn)
            else:
                conn.close()

    def close(self) -> None:
        self._closed = True
        self._close_idle()

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _take(self) -> Connection:
        with suppress(IndexError):
            while _has_news(conn := self._idle.pop()):
                conn.close()
            return conn
        return connect(self._dsn)


def _has_news(conn: Connection) -> bool:
    """The server writes to an idle connection only to end it."""
    with selectors.PollSelector() as selector:
        selector.register(conn.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))
