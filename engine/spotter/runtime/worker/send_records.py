"""Recording sends as they end. Those that end during one write share the next."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from spotter.db.connection import describe
from spotter.runtime.sending.route import Outcome, Route
from spotter.runtime.worker.context import Context

# Every record is committed before its slot is used again, but only one in this time waits for the
# disk. So a crash of the database itself can forget the sends of this long.
_SECONDS_BETWEEN_FLUSHES = 0.01


class SendRecords:
    def __init__(
        self, route: Route, context: Context, recorded: Callable[[Sequence[Outcome]], None]
    ) -> None:
        self.totals: Counter[str] = Counter()
        self.trouble: str | None = None
        """Why the last write failed, until one works."""
        self.owed = False
        """Whether a send that has ended is unrecorded, because its row is locked."""
        self._route, self._context, self._recorded = route, context, recorded
        self._unwritten: deque[Outcome] = deque()
        self._locked: list[Outcome] = []  # Someone's open transaction has their rows.
        self._writing = threading.Lock()
        self._flushed_at = float("-inf")

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self._unwritten += outcomes

    def write(self) -> None:
        """Leaves the work to a thread that is at it already, and after a failure to `retry`."""
        while self._unwritten and not self.trouble and self._writing.acquire(blocking=False):
            try:
                self._write()
            finally:
                self._writing.release()

    def retry(self) -> bool:
        """One write, with all that earlier ones left. True if another is needed at once."""
        if not self._writing.acquire(blocking=False):
            return False
        try:
            self._unwritten += self._locked
            self._locked.clear()
            self._write()
        finally:
            self._writing.release()
        return bool(self._unwritten) and not self.trouble

    def _write(self) -> None:
        if not (outcomes := list(self._unwritten.copy())):
            return
        outbox, now, began = self._route.outbox, self._context.options.now, monotonic()
        flush = began - self._flushed_at > _SECONDS_BETWEEN_FLUSHES
        try:
            with self._context.pool.connection() as conn:
                if rest := max(outcome.rest for outcome in outcomes):
                    outbox.rest(conn, rest, now)
                locked = outbox.record(conn, outcomes, now, flush)
        except Exception as error:
            self.trouble = describe(error) or type(error).__name__
            return
        if flush:
            self._flushed_at = monotonic()
        self.trouble = None
        self._locked += (replace(outcome, rest=0) for outcome in locked)
        self.owed = any(outcome.result != "untried" for outcome in self._locked)
        for outcome in outcomes:
            self._unwritten.popleft()
            if outcome not in locked:
                self._count(outcome)
        self._recorded(outcomes)

    def _count(self, outcome: Outcome) -> None:
        if outcome.result != "untried":
            self.totals[outcome.result] += 1
        if outcome.error:
            self._context.troubles.note("a send failed", outcome.error, route=self._route.name)
