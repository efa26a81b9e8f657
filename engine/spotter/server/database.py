"""The server's connections, shared so that no studio can take them all."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Annotated
from weakref import WeakValueDictionary

import anyio
import psycopg
from fastapi import Depends, Request

from spotter.app.api import Spotter
from spotter.db.connection import Connection
from spotter.runtime.worker.connections import Pool
from spotter.server.access import STUDIO
from spotter.server.failures import TRY_AGAIN, Failure

_SHARES = 4


class Connections:
    """A request waits for its turn in the event loop, where it holds no thread."""

    def __init__(self, dsn: str, size: int, patience: float) -> None:
        self._pool = Pool(dsn, most_idle=size)
        self._patience, self._share = patience, max(size // _SHARES, 1)
        self._all = anyio.Semaphore(size)
        self._by_studio: WeakValueDictionary[str | None, anyio.Semaphore] = WeakValueDictionary()
        self._lent: set[Connection] = set()
        self._closed = False

    @asynccontextmanager
    async def lend(self, studio_id: str | None) -> AsyncIterator[Connection]:
        """In autocommit mode. Requests that are about no studio have one share between them."""
        share = self._by_studio.setdefault(studio_id, anyio.Semaphore(self._share))
        with ExitStack() as held:
            await self._take(share, held, 429, "too many of these requests are under way")
            await self._take(self._all, held, 503, "all of the server's connections are in use")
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

    async def _take(self, turns: anyio.Semaphore, held: ExitStack, status: int, why: str) -> None:
        try:
            with anyio.fail_after(self._patience):
                await turns.acquire()
        except TimeoutError:
            raise Failure(status, why, headers=TRY_AGAIN) from None
        held.callback(turns.release)


async def _connection(request: Request) -> AsyncIterator[Connection]:
    # Those with no token have a share apart, so that they cannot crowd out the platform.
    caller = getattr(request.state, "caller", None)
    studio_id = request.path_params.get(STUDIO) or (caller.studio_id if caller else "")
    async with request.app.state.connections.lend(studio_id) as conn:
        yield conn


async def _spotter(request: Request) -> Spotter:
    spotter: Spotter = request.app.state.spotter
    return spotter


# Given back before the answer is sent, so that a slow reader holds none.
Conn = Annotated[Connection, Depends(_connection, scope="function")]
Api = Annotated[Spotter, Depends(_spotter)]
