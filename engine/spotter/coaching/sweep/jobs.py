"""The batches that a sweep has yet to do, and coming back to those that had to wait."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import psycopg

from spotter.backoff import backoff
from spotter.coaching.narrowing import in_parts
from spotter.coaching.selection import Selection
from spotter.coaching.source_locks import SourceLocked
from spotter.coaching.tally import Failure
from spotter.coaching.transaction import StudioBusy

_LOCKS = (SourceLocked, psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected)
_MOST_LOST_CONNECTIONS = 3


@dataclass(frozen=True)
class Job:
    """Selections to sweep one after another: several studios at once, or one studio's slices."""

    selections: list[Selection]
    trainees: int
    types: list[str] | None = None
    visits: int = 0
    """How often it has had to wait."""
    waiting_since: float | None = None
    lost_connections: int = 0


class Jobs:
    def __init__(self, patience_for_studios: float, patience_for_tables: float) -> None:
        self._patience: dict[type, float] = dict.fromkeys(_LOCKS, patience_for_tables)
        self._patience[StudioBusy] = patience_for_studios
        self._waiting: deque[Job] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, jobs: Iterable[Job], types: list[str] | None) -> None:
        self._waiting.extend(replace(job, types=types) for job in jobs)

    @contextmanager
    def take(self) -> Iterator[Job | None]:
        """The next job's first selection. Its later ones wait until that is done."""
        try:
            job = self._waiting.popleft()
        except IndexError:
            yield None
            return
        if job.visits:
            time.sleep(backoff(job.visits, first=0.02, most=0.5))
        first, *later = job.selections
        share = job.trainees // len(job.selections)
        yield replace(job, selections=[first], trainees=share)
        if later:  # The next slice goes first: a huge studio sets the length of the sweep.
            self._waiting.appendleft(replace(job, selections=later, trainees=job.trainees - share))

    def set_aside(self, job: Job) -> None:
        """After a timeout. The parts wait for all the others, and a slow studio ends up alone."""
        (selection,) = job.selections
        for part in in_parts(selection.studio_ids):
            self._waiting.append(replace(job, selections=[selection.only(part)], trainees=0))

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
        self._waiting.append(
            replace(
                job,
                selections=[job.selections[0].only(sorted(studios))],
                trainees=0,
                types=job.types if None in types else sorted(filter(None, types)),
                visits=job.visits + 1,
                waiting_since=since,
            )
        )
        # Whatever else failed for those studios and types will be found again.
        return [
            failure
            for failure in failures
            if failure.studio_id not in studios or not (None in types or failure.type in types)
        ]
