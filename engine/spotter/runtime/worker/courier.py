"""Delivering one route's outbox. Every worker that has the route does so, beside the others.

One thread for each claimer fills the slots. Another keeps the deadlines and the leases. Nothing
here holds a transaction or a connection during a send.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from spotter.db.connection import describe
from spotter.db.faults import PassingFault, is_passing
from spotter.runtime.sending.attempt import outcome_of
from spotter.runtime.sending.route import Claimer, Contended, Outcome, Parcel, Route, Wish
from spotter.runtime.sending.sender import Undelivered
from spotter.runtime.sending.slots import Slots
from spotter.runtime.worker.context import Context
from spotter.runtime.worker.loops import Loops
from spotter.runtime.worker.send_records import SendRecords

_POLL = 0.2
_PATROL = 0.1
# A parcel that has not started this soon is handed back, for any worker to check afresh.
_FRESH_FOR = 1.0
# After a look that found nothing, a claimer rests this many times as long as the look took.
_REST_PER_LOOK = 4
_LONGEST_REST = 0.5
# A drain first works off the queued events, which may take a waiting parcel's reason away.
_HEAD_START_IN_A_DRAIN = 1.0


@dataclass(eq=False)
class _Line:
    claimer: Claimer
    news: threading.Event = field(default_factory=threading.Event)
    claiming: threading.Lock = field(default_factory=threading.Lock)
    hungry: bool = True
    """It may have more to claim, so it is woken as soon as there is room."""


class Courier:
    def __init__(self, route: Route, context: Context, wake: Callable[[], None]) -> None:
        self.route = route
        self.records = SendRecords(route, context, self._recorded)
        self._context, self._options, self._wake = context, context.options, wake
        self._slots = Slots(route.sender, self._may_start, self._report)
        self._lines = [_Line(claimer) for claimer in route.outbox.claimers]
        self._stopping = threading.Event()
        self._chore_waits = threading.Event()
        self._held: dict[Parcel, _Line] = {}
        self._resting: set[Outcome] = set()  # Requests for a rest that are not yet recorded.
        self._rested_at = self._renewed_at = self._claims_from = float("-inf")
        self._claims_void = threading.Lock()
        self.vital_loops = (f"claim {route.name}", f"record {route.name}")

    def start(self, loops: Loops, done: threading.Event, patience: float) -> list[threading.Thread]:
        """Returns the threads that take on work."""
        first = _HEAD_START_IN_A_DRAIN if self._options.drain else 0
        self._claims_from = monotonic() + first
        loops.start(f"record {self.route.name}", self._keep, done, patience=patience)
        start = partial(loops.start, until=self._stopping, patience=patience)
        return [
            start(f"claim {self.route.name} {number or ''}".strip(), partial(self._look, line))
            for number, line in enumerate(self._lines)
        ]

    def is_empty(self) -> bool:
        """A record that waits for a lock keeps a worker for the grace period, and no longer."""
        return not (self._held or (self._stopping.is_set() and self.records.owed))

    def ailments(self) -> list[str]:
        stuck = f"too many sends of {self.route.name} are stuck past their deadline"
        return [stuck] if self._slots.is_stuck() else []

    def is_drained(self) -> bool:
        """Looks once more, with nothing held and nobody else claiming."""
        self._claims_from = float("-inf")
        with suppress(Contended), ExitStack() as stack:
            for line in self._lines:
                if not line.claiming.acquire(blocking=False):
                    return False
                stack.callback(line.claiming.release)
            return self.is_empty() and not any(self._claim(line) for line in self._lines)
        return False

    def stop(self) -> None:
        """Starts no more sends. Those in flight go on."""
        self._stopping.set()
        self._chore_waits.set()
        for line in self._lines:
            line.news.set()

    def abandon(self) -> None:
        error = "the worker stopped during the send"
        parcels = self._slots.give_up(older_than=float("-inf"))
        self.records.add([Outcome(parcel, "retry", error, retry_in=0) for parcel in parcels])
        self._chore_waits.set()

    def close(self) -> None:
        self.stop()
        self._slots.close()

    def _may_start(self) -> bool:
        return not (self._stopping.is_set() or self.records.trouble or self._resting)

    def _look(self, line: _Line) -> None:
        line.news.wait(_POLL)
        line.news.clear()
        began = monotonic()
        try:
            with line.claiming:
                if began < self._claims_from or self._claim(line):
                    return
        except Contended:
            line.news.set()
        self._stopping.wait(min(_REST_PER_LOOK * (monotonic() - began), _LONGEST_REST))

    def _claim(self, line: _Line) -> bool:
        """True if something was due."""
        line.hungry = True
        if not (self._may_start() and (room := self._slots.room())):
            return False
        asked_at, lease = monotonic(), self._options.lease
        try:
            with self._context.pool.connection() as conn:
                parcels = line.claimer(
                    conn, Wish(room, self._slots.held(), lease, self._options.now)
                )
        except Exception as error:
            if self._options.drain or isinstance(error, Contended) or is_passing(error):
                raise
            # The rest of the worker's work is no worse for it.
            raise PassingFault(f"cannot claim {self.route.name}: {describe(error)}") from error
        if parcels:
            start_by = min(monotonic() + _FRESH_FOR, parcels[0].leased_at + lease / 2)
            self._held |= dict.fromkeys(parcels, line)
            with self._claims_void:
                self._slots.add(parcels, start_by if asked_at > self._rested_at else 0)
        if parcels is None:
            line.hungry = False
        else:
            line.news.set()
        return parcels is not None

    def _report(self, outcome: Outcome) -> None:
        if outcome.rest:
            self._resting.add(outcome)
        self.records.add([outcome])
        self.records.write()

    def _recorded(self, outcomes: Sequence[Outcome]) -> None:
        if self._resting and not self._resting.isdisjoint(outcomes):
            with self._claims_void:  # Nothing that was claimed before the rest may start.
                self._rested_at = monotonic()
                self.records.add(self._slots.take_back(everything=True))
            self._resting.difference_update(outcomes)
        self._slots.free(outcomes)
        # What waited behind these may go now.
        owners = {self._held.pop(outcome.parcel, None) for outcome in outcomes}
        if self._slots.room():
            for line in self._lines:
                if (line.hungry or line in owners) and not line.news.is_set():
                    line.news.set()
            if self._options.drain and self.is_empty():
                self._wake()

    def _keep(self) -> None:
        self._chore_waits.wait(_PATROL)
        self._chore_waits.clear()
        deadline = self.route.sender.deadline
        too_slow = Undelivered(f"the send took over {deadline:g} s")
        self.records.add([outcome_of(each, too_slow) for each in self._slots.give_up(deadline)])
        self.records.add(self._slots.take_back(everything=self._stopping.is_set()))
        if self.records.retry():
            self._chore_waits.set()
        self._renew()
        if trouble := self.records.trouble:
            raise PassingFault(f"cannot record {self.route.name}, so none is sent: {trouble}")

    def _renew(self) -> None:
        """Most sends end long before their lease does, and cost no renewal."""
        lease, now = self._options.lease, monotonic()
        if now - self._renewed_at > lease / 6:
            if old := [each for each in self._slots.flying() if now - each.leased_at > lease / 6]:
                with self._context.pool.connection() as conn:
                    self.route.outbox.renew(conn, old, lease)
            self._renewed_at = now
