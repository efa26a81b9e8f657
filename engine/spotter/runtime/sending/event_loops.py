"""Running an async sender's calls.

They share one event loop, as a client that the sender keeps between calls needs. A call that
blocks that loop would stop all the others, so until it is free they start on a spare one.
"""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from spotter.runtime.sending.sender import Sender

# Longer than a first call takes to import its libraries and make its client.
_SECONDS_UNTIL_BLOCKED = 5.0


class _Loop:
    def __init__(self, close: Callable[[], Awaitable[None]] | None) -> None:
        self.loop = asyncio.new_event_loop()
        self.blocked = False
        self.stirred_at = monotonic()
        threading.Thread(target=self._run, args=[close], name="spotter-sends", daemon=True).start()

    def stir(self) -> None:
        self.blocked, self.stirred_at = False, monotonic()

    def soon(self, callback: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # It is closed, since the worker has stopped.
            self.loop.call_soon_threadsafe(callback, *arguments)

    def _run(self, close: Callable[[], Awaitable[None]] | None) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop):  # Cancels what is left.
            self.loop.run_forever()
            if close:
                self.loop.run_until_complete(close())


class EventLoops:
    def __init__(self, sender: Sender) -> None:
        self.patience = min(_SECONDS_UNTIL_BLOCKED, sender.deadline)
        self._close = sender.close
        self._loops: list[_Loop] = []
        self._lock = threading.Lock()

    def first_free(self) -> _Loop:
        with self._lock:
            if all(loop.blocked for loop in self._loops):
                self._loops.append(free := _Loop(self._close))
                return free
            return min(self._loops, key=lambda loop: loop.blocked)

    def blocked(self) -> int:
        return sum(loop.blocked for loop in self._loops)

    def close(self) -> None:
        for each in self._loops:
            each.soon(each.loop.stop)


class AsyncCall:
    """One awaitable, and the thread that waits for it."""

    def __init__(self, loops: EventLoops, awaitable: Awaitable[object]) -> None:
        self.started_at = float("inf")
        self._loops, self._awaitable = loops, awaitable
        self._ticket = threading.Lock()  # Whoever takes it starts the call, or withdraws it.
        self._ended = threading.Event()
        self._error: BaseException | None = None

    def wait(self) -> BaseException | None:
        """Returns what it raised."""
        patience, loop = self._loops.patience, None
        while loop is None or not self._ended.wait(None if self._ticket.locked() else patience):
            if loop and (self._ticket.locked() or monotonic() - loop.stirred_at < patience):
                continue
            if loop:
                loop.blocked = True
                loop.soon(loop.stir)
            loop = self._loops.first_free()
            loop.soon(self._offer, loop)
        return self._error

    def cancel(self) -> None:
        self._ended.set()
        if self._ticket.acquire(blocking=False):
            if inspect.iscoroutine(self._awaitable):
                self._awaitable.close()
        elif self.started_at < float("inf"):
            self._loop.soon(self._task.cancel)

    def _offer(self, loop: _Loop) -> None:
        # The loop keeps a task alive until its first step, and `_run` keeps it from then on.
        loop.loop.create_task(self._run(loop))

    async def _run(self, loop: _Loop) -> None:
        loop.stir()
        if (task := asyncio.current_task()) and self._ticket.acquire(blocking=False):
            self._loop, self._task, self.started_at = loop, task, monotonic()
            if self._ended.is_set():  # It was cancelled just as it took the ticket.
                task.cancel()
            try:
                await self._awaitable
            except BaseException as error:  # Even a SystemExit must fail only this send.
                self._error = error
            self._ended.set()
