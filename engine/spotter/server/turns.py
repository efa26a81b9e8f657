"""Who works next, so that no studio, and no few studios, can crowd out the others."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from spotter.server.failures import TRY_AGAIN, Failure


class Turns:
    """A request waits in the event loop, where it holds no thread. The earliest that may, goes."""

    def __init__(self, size: int, patience: float) -> None:
        self._size, self._patience = size, patience
        self._share = max(size // 4, 1)
        self._kept_for_newcomers = size // 3
        self._held = Counter[str | None]()
        self._waiting: dict[anyio.Event, str | None] = {}

    @asynccontextmanager
    async def take(self, party: str | None) -> AsyncIterator[None]:
        granted = anyio.Event()
        self._waiting[granted] = party
        try:
            self._grant()
            with anyio.move_on_after(self._patience):
                await granted.wait()
            if not granted.is_set():
                raise self._refusal(party)
            yield
        finally:
            if granted.is_set():
                self._held -= Counter([party])
                self._grant()
            else:
                del self._waiting[granted]

    def _grant(self) -> None:
        free = self._size - self._held.total()
        for granted, party in list(self._waiting.items()):
            held = self._held[party]
            if held < self._share and free > (self._kept_for_newcomers if held else 0):
                del self._waiting[granted]
                self._held[party] += 1
                free -= 1
                granted.set()

    def _refusal(self, party: str | None) -> Failure:
        if self._held[party] >= self._share:
            return Failure(429, "too many of these requests are under way", headers=TRY_AGAIN)
        return Failure(503, "the server has no connection to spare", headers=TRY_AGAIN)
