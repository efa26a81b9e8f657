"""The server's connections, shared so that no studio can take them all."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Annotated

import anyio
import psycopg
from fastapi import Depends, Request

from spotter.app.api import Spotter
from spotter.db.connection import Connection
from spotter.runtime.worker.connections import Pool
from spotter.server.access import party_of
from spotter.server.failures import TRY_AGAIN, Failure
from spotter.server.turns import Turns


class Connections:
    def __init__(self, dsn: str, size: int, patience: float) -> None:
        self._pool = Pool(dsn, most_idle=size)
        self.turns = Turns(size, patience)
        self._lent: set[Connection] = set()
        self._closed = False

    @asynccontextmanager
    async def lend(self, party: str | None) -> AsyncIterator[Connection]:
        """In autocommit mode."""
        async with self.turns.take(party), AsyncExitStack() as held:
            conn = await anyio.to_thread.run_sync(held.enter_context, self._pool.connection())
            if self._closed:
                raise Failure(503, "the server is stopping", headers=TRY_AGAIN)
            self._lent.add(conn)
            held.callback(self._lent.remove, conn)
            yield conn

    def close(self) -> None:
        """Requests that are still under way then fail, as if the database were away."""
        self._closed = True
        self._pool.close()
        for conn in self._lent:
            # Closing alone would leave a waiting statement to run once its lock is free.
            with suppress(psycopg.Error):
                conn.cancel_safe(timeout=1)
            conn.close()


async def _connection(request: Request) -> AsyncIterator[Connection]:
    async with request.app.state.connections.lend(party_of(request)) as conn:
        yield conn


async def _spotter(request: Request) -> Spotter:
    spotter: Spotter = request.app.state.spotter
    return spotter


# Given back before the answer is sent, so that a slow reader holds none.
Conn = Annotated[Connection, Depends(_connection, scope="function")]
Api = Annotated[Spotter, Depends(_spotter)]
