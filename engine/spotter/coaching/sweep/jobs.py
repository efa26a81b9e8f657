"""What a sweep has yet to screen and to confirm, and coming back to what had to wait."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import psycopg

from spotter.backoff import backoff
from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.narrowing import in_parts
from spotter.coaching.source_locks import SourceLocked
from spotter.coaching.sweep.steps import Suspects, Work, as_work, only_in, studios_in
from spotter.coaching.tally import Failure
from spotter.coaching.transaction import StudioBusy

_LOCKS = (SourceLocked, psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected)
_MOST_LOST_CONNECTIONS = 3
# Planning a confirm costs as much as a few thousand suspects, so several screens share one.
_WORTH_A_CONFIRM = 5000


@dataclass(frozen=True)
class Job:
    work: Work
    screened: bool = False
    """Then it is a confirm. In a screen, every step has the same selection."""
    trainees: int = 0
    visits: int = 0
    """How often it has had to wait."""
    waiting_since: float | None = None
    lost_connections: int = 0

    @cached_property
    def studio_ids(self) -> list[str]:
        return studios_in(self.work)


class Jobs:
    """Safe to share between threads."""

    def __init__(self, patience_for_studios: float, patience_for_tables: float) -> None:
        self._patience: dict[type, float] = dict.fromkeys(_LOCKS, patience_for_tables)
        self._patience[StudioBusy] = patience_for_studios
        self._waiting: deque[Job] = deque()
        self._suspects: Suspects = defaultdict(dict)
        self._confirming: set[str] = set()
        self._mutex = threading.Lock()

    def __len__(self) -> int:
        return len(self._waiting) + bool(self._suspects)

    def add(self, jobs: Iterable[Job]) -> None:
        with self._mutex:
            self._waiting.extend(jobs)

    def confirm(self, suspects: Suspects, unscreened: Work) -> None:
        """Confirms go before screens, so that few suspects are kept in memory."""
        with self._mutex:
            if unscreened:
                self._waiting.appendleft(Job(unscreened, screened=True))
            studios = {id for each in (self._suspects, suspects) for p in each.values() for id in p}
            if len(studios) > STUDIOS_PER_BATCH:
                self._queue_suspects()
            for step, by_studio in suspects.items():
                for studio, client_ids in by_studio.items():
                    self._suspects[step].setdefault(studio, []).extend(client_ids)
            count = sum(len(ids) for part in self._suspects.values() for ids in part.values())
            if count >= _WORTH_A_CONFIRM:
                self._queue_suspects()

    @contextmanager
    def take(self) -> Iterator[Job | None]:
        """None if all that is left is in studios that another thread is confirming."""
        with self._mutex:
            if all(job.screened for job in self._waiting):
                self._queue_suspects()
            job = next(filter(self._is_free, self._waiting), None)
            held = set(job.studio_ids if job and job.screened else ())
            self._confirming |= held
            self._waiting = deque(other for other in self._waiting if other is not job)
        try:
            if job and job.visits:
                time.sleep(backoff(job.visits, first=0.02, most=0.5))
            yield job
        finally:
            with self._mutex:
                self._confirming -= held

    def set_aside(self, job: Job) -> None:
        """After a timeout. The parts wait for all the others, and a slow studio ends up alone."""
        parts = (only_in(job.work, part) for part in in_parts(job.studio_ids))
        self.add(replace(job, work=work, trainees=0) for work in parts)

    def after_losing_connection(self, job: Job) -> bool:
        """Queues it again, in parts, unless that keeps happening."""
        if job.lost_connections < _MOST_LOST_CONNECTIONS:
            self.set_aside(replace(job, lost_connections=job.lost_connections + 1))
        return job.lost_connections < _MOST_LOST_CONNECTIONS

    def come_back(self, job: Job, failures: list[Failure]) -> list[Failure]:
        """Queues again what met a lock, until its patience runs out. Returns the other failures."""
        since = job.waiting_since or time.monotonic()
        waited = time.monotonic() - since
        again = [f for f in failures if waited < self._patience.get(type(f.cause), 0)]
        if not again:
            return failures
        studios = {failure.studio_id for failure in again if failure.studio_id}
        types = {failure.type for failure in again}
        steps = {step: whom for step, whom in job.work.items() if None in types or step in types}
        work = only_in(steps, studios)
        self.add([replace(job, work=work, visits=job.visits + 1, waiting_since=since)])
        # Whatever else failed for those studios and types will be found again.
        return [
            failure
            for failure in failures
            if failure.studio_id not in studios or not (None in types or failure.type in types)
        ]

    def _is_free(self, job: Job) -> bool:
        return not job.screened or self._confirming.isdisjoint(job.studio_ids)

    def _queue_suspects(self) -> None:
        if self._suspects:
            self._waiting.appendleft(Job(as_work(self._suspects), screened=True))
            self._suspects = defaultdict(dict)
