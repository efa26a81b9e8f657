"""Running claimed tasks. Each kind has a lane of its own, so none can hold up another."""

import asyncio
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from time import monotonic, sleep
from typing import Any

from spotter.runtime.threads import Abandoned, interrupt
from spotter.runtime.worker import endings
from spotter.runtime.worker.endings import Ending, Requeue
from spotter.runtime.worker.lease import Kind
from spotter.runtime.worker.task import Task

MAX_BATCH = 1000
Place = tuple[datetime, int]
"""In the queue's order: a `run_at`, and an id."""

# A lane claims ahead only what its handlers would get through in this many seconds,
_LOOK_AHEAD = 0.05
# and hands back what has waited this long, should they turn slow.
_STALE = 1.0


class Lane(ABC):
    """Whoever removes a task from `running` reports its outcome, so that happens only once."""

    def __init__(
        self, kind: Kind, kind_id: int, report: Callable[[Ending], None], suspect: bool = False
    ) -> None:
        self.kind = kind
        self.kind_id = kind_id
        self.suspect = suspect
        self.floor: Place = (datetime.min.replace(tzinfo=UTC), 0)
        self.cursor: Place | None = None
        """Where the last full batch ended. Without one, a claim starts at the floor."""
        self.lingering: list[Any] = []
        """Threads or coroutines that were abandoned but have not ended. Each keeps its slot."""
        self.running: dict[Task, tuple[float, Any]] = {}
        """Each task's start, and the thread or coroutine that runs it."""
        self.claimed = self.reported = self.settled = 0
        self._report = report
        self._waiting: SimpleQueue[Task | None] = SimpleQueue()
        self._one_at_a_time = suspect or kind.exclusive
        self._slots = 1 if self._one_at_a_time else kind.concurrency
        self._consumers = 0
        self._lock = threading.Lock()
        self._pace = _STALE
        self._claimed_at = self._abandoned_at = 0.0

    def usable_slots(self) -> int:
        return self._slots - len(self.lingering)

    def stuck_for(self) -> float:
        """Seconds for which abandoned handlers have held every slot."""
        return monotonic() - self._abandoned_at if self.usable_slots() <= 0 else 0

    def room(self) -> int:
        """How many tasks to claim now."""
        unsettled = self.claimed - self.settled
        slots = self.usable_slots()
        if self._one_at_a_time or slots <= 0:
            return slots - unsettled
        ahead = int(min(_LOOK_AHEAD * slots / max(self._pace, 1e-6), MAX_BATCH))
        room = min(slots + ahead - (self.claimed - self.reported), MAX_BATCH)
        return room if room > ahead // 2 and unsettled <= 2 * MAX_BATCH + self._slots else 0

    def add(self, tasks: Iterable[Task], count: int) -> None:
        self.claimed += count
        self._claimed_at = monotonic()
        for task in tasks:
            self._waiting.put(task)
        self._staff()

    def hand_back_waiting(self) -> None:
        with suppress(Empty):
            while task := self._waiting.get_nowait():
                self._report(Requeue(task))

    def patrol(self) -> bool:
        """Fail what has run too long, and let go of what cannot start soon. True if a slot is
        free again."""
        now, timeout = monotonic(), self.kind.timeout
        if now - self._claimed_at > _STALE and not self._waiting.empty():
            self._pace = _STALE
            self.hand_back_waiting()
        for task, (started, _) in self.running.copy().items():
            if timeout is not None and now - started > timeout:
                self.abandon(task, endings.timed_out)
        with self._lock:
            before = len(self.lingering)
            self.lingering = [each for each in self.lingering if self._is_alive(each)]
            freed = len(self.lingering) < before
        if freed:
            self._staff()
        return freed

    def revoke(self, task: Task) -> None:
        """The task is no longer ours, and whatever it reports will be refused."""
        task.stopping.set()
        if abort := task.__dict__.pop("on_abort", None):
            abort()

    def abandon(self, task: Task, ending: Callable[[Task], Ending]) -> None:
        """Report for a handler that is still running, and tell it to stop."""
        with self._lock:
            if (entry := self.running.pop(task, None)) is None:
                return
            self._consumers -= 1
            self._abandoned_at = monotonic()
            self.lingering.append(entry[1])
            Lane.revoke(self, task)
            self._interrupt(entry[1])
        self._report(ending(task))

    def close(self) -> None:
        for _ in range(self._consumers):
            self._waiting.put(None)

    def _staff(self) -> None:
        with self._lock:
            wanted = min(self.usable_slots(), self.claimed - self.reported) - self._consumers
            self._consumers += max(wanted, 0)
        for _ in range(wanted):
            self._start_consumer()

    def _finish(self, task: Task, ending: Ending) -> bool:
        """False if the task was abandoned meanwhile, and its consumer must therefore end."""
        if (entry := self.running.pop(task, None)) is None:
            return False
        took = monotonic() - entry[0]
        self._pace = took if self._pace == _STALE else self._pace + (took - self._pace) / 16
        self._report(ending)
        return True

    @abstractmethod
    def _start_consumer(self) -> None: ...

    @abstractmethod
    def _interrupt(self, consumer: Any) -> None: ...

    @abstractmethod
    def _is_alive(self, consumer: Any) -> bool: ...


class ThreadLane(Lane):
    def _start_consumer(self) -> None:
        threading.Thread(target=self._consume, name=self.kind.identifier, daemon=True).start()

    def _is_alive(self, consumer: threading.Thread) -> bool:
        return consumer.is_alive()

    def _interrupt(self, consumer: threading.Thread) -> None:
        interrupt(consumer)

    def _consume(self) -> None:
        handler, thread = self.kind.handler, threading.current_thread()
        with suppress(Abandoned):
            while task := self._waiting.get():
                self.running[task] = (monotonic(), thread)
                try:
                    if task.refusal:
                        ending = endings.refused(task)
                    else:
                        ending = endings.succeeded(task, handler(task))
                except BaseException as error:
                    ending = endings.raised(task, error)
                if not self._finish(task, ending):
                    # Outlive `abandon`, or another thread could take our id and its exception.
                    while self._lock.locked():
                        sleep(0.001)
                    return


class AsyncLane(Lane):
    """For `async def handle`. Its consumers are coroutines on the app's event loop."""

    loop: asyncio.AbstractEventLoop

    def revoke(self, task: Task) -> None:
        self.abandon(task, Requeue)

    def close(self) -> None:
        """Its consumers end by themselves when nothing is waiting."""

    def _start_consumer(self) -> None:
        asyncio.run_coroutine_threadsafe(self._consume(), self.loop)

    def _interrupt(self, consumer: "asyncio.Task[None]") -> None:
        self.loop.call_soon_threadsafe(consumer.cancel)

    def _is_alive(self, consumer: "asyncio.Task[None]") -> bool:
        return not consumer.done()

    def _next(self) -> Task | None:
        with suppress(Empty):
            return self._waiting.get_nowait()
        with self._lock:  # Either we see a task that `add` just put, or `_staff` sees us gone.
            with suppress(Empty):
                return self._waiting.get_nowait()
            self._consumers -= 1
            return None

    async def _consume(self) -> None:
        handler, coroutine = self.kind.handler, asyncio.current_task()
        turn_began = monotonic()
        while task := self._next():
            self.running[task] = (started := monotonic(), coroutine)
            try:
                if task.refusal:
                    ending = endings.refused(task)
                else:
                    ending = endings.succeeded(task, await handler(task))
            except BaseException as error:
                ending = endings.raised(task, error)
            if not self._finish(task, ending):
                return
            if started - turn_began > _LOOK_AHEAD:  # Handlers that never wait must share the loop.
                await asyncio.sleep(0)
                turn_began = monotonic()
