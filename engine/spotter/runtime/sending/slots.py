"""The parcels that a worker holds, and the threads that send them.

A parcel keeps its slot until its outcome is recorded. So a crash repeats at most one parcel for
each slot, and a worker that cannot record runs out of slots.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic

from spotter.runtime.sending.attempt import Attempt, outcome_of
from spotter.runtime.sending.event_loops import EventLoops
from spotter.runtime.sending.route import Outcome, Parcel
from spotter.runtime.sending.sender import Sender, Undelivered
from spotter.runtime.threads import Abandoned

# A worker claims ahead only what it would send in this many seconds, since an urgent parcel waits
# for the next claim, and what was checked when it was claimed must still be true.
_LOOK_AHEAD = 0.25
_MOST_AHEAD = 1000
# One slot in this many is kept for tenants that have none, so that one whose sends hang stops
# nobody else.
_KEPT_FREE = 16
# An overloaded receiver halves the slots in use, down to one in this many.
_NARROWEST = 8
# Threads that were given up but would not end. Past this many, nothing more is sent.
_MOST_STUCK = 256


class Slots:
    def __init__(
        self, sender: Sender, may_start: Callable[[], bool], report: Callable[[Outcome], None]
    ) -> None:
        self._sender, self._may_start, self._report = sender, may_start, report
        self._loops = EventLoops(sender)
        self._changed = threading.Condition(threading.Lock())
        self._waiting: deque[tuple[Parcel, float]] = deque()  # Each with its time to start by.
        self._flying: dict[Parcel, Attempt] = {}
        self._flying_by_tenant: Counter[str] = Counter()
        self._width = sender.concurrency
        self._pace: float | None = None  # Seconds for which a parcel keeps a slot.
        self._threads = 0
        self._stuck: list[threading.Thread] = []
        self._closed = False

    def is_stuck(self) -> bool:
        return len(self._stuck) + self._loops.blocked() >= _MOST_STUCK

    def flying(self) -> list[Parcel]:
        return list(self._flying)

    def held(self) -> Counter[str]:
        with self._changed:
            return self._flying_by_tenant + Counter(parcel.tenant for parcel, _ in self._waiting)

    def room(self) -> int:
        """How many parcels to claim now. Small claims are put off while there is enough to do."""
        pace = self._pace
        ahead = int(min(_LOOK_AHEAD * self._width / pace, _MOST_AHEAD)) if pace else 0
        room = self._width + ahead - len(self._flying) - len(self._waiting)
        return room if room > ahead // 2 and not self.is_stuck() else 0

    def add(self, parcels: Sequence[Parcel], start_by: float) -> None:
        with self._changed:
            self._waiting += ((parcel, start_by) for parcel in parcels)
            if any(parcel.urgent for parcel in parcels):
                self._waiting = deque(sorted(self._waiting, key=lambda each: not each[0].urgent))
            self._staff()
            self._changed.notify(len(parcels))

    def free(self, outcomes: Sequence[Outcome]) -> None:
        """These have been recorded."""
        now = monotonic()
        with self._changed:
            for outcome in outcomes:
                if attempt := self._flying.pop(parcel := outcome.parcel, None):
                    self._flying_by_tenant[parcel.tenant] -= 1
                    if not self._flying_by_tenant[parcel.tenant]:
                        del self._flying_by_tenant[parcel.tenant]
                    took = max(now - attempt.began_at, 1e-6)
                    self._pace = self._pace + (took - self._pace) / 16 if self._pace else took
            if self._waiting:  # A success may also have widened the slots.
                self._changed.notify(max(self._width - len(self._flying), 0))

    def take_back(self, everything: bool) -> list[Outcome]:
        """The parcels that can no longer start in time."""
        now = float("inf") if everything else monotonic()
        with self._changed:
            late = [parcel for parcel, start_by in self._waiting if start_by <= now]
            if late:
                self._waiting = deque(each for each in self._waiting if each[1] > now)
                self._pace = None
        return [Outcome(parcel, "untried") for parcel in late]

    def give_up(self, older_than: float) -> list[Parcel]:
        with self._changed:
            ended = [a for a in self._flying.values() if a.age() >= older_than and a.give_up()]
            self._stuck = [
                thread for thread in (*self._stuck, *(a.thread for a in ended)) if thread.is_alive()
            ]
            self._threads -= len(ended)
            self._staff()
        return [attempt.parcel for attempt in ended]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._loops.close()

    def _staff(self) -> None:
        wanted = len(self._flying) + len(self._waiting) if self._waiting else 0
        while self._threads < min(wanted, self._sender.concurrency):
            self._threads += 1
            threading.Thread(target=self._work, name="spotter-sender", daemon=True).start()

    def _work(self) -> None:
        with suppress(Abandoned):
            while attempt := self._next():
                failure = attempt.run(self._sender, self._loops)
                self._adapt(failure)
                self._report(outcome_of(attempt.parcel, failure))

    def _next(self) -> Attempt | None:
        with self._changed:
            while not self._closed:
                if (place := self._startable()) is not None:
                    parcel, _ = self._waiting[place]
                    del self._waiting[place]
                    self._flying_by_tenant[parcel.tenant] += 1
                    attempt = self._flying[parcel] = Attempt(parcel)
                    return attempt
                self._changed.wait()
        return None

    def _startable(self) -> int | None:
        free = self._width - len(self._flying)
        if free > 0 and self._may_start():
            now, only_newcomers = monotonic(), free <= self._width // _KEPT_FREE
            for place, (parcel, start_by) in enumerate(self._waiting):
                passed_over = only_newcomers and parcel.tenant in self._flying_by_tenant
                if now < start_by and not passed_over:
                    return place
        return None

    def _adapt(self, failure: Undelivered | None) -> None:
        most = self._sender.concurrency
        if failure is None:
            self._width = min(self._width + 1, most)
        elif failure.overloaded:
            self._width = max(self._width // 2, most // _NARROWEST, 1)
