"""A whole sweep: batches on several connections, and the record of it."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from spotter.coaching.library import Library
from spotter.coaching.library.sources import SOURCES
from spotter.coaching.limits import Timeouts, setting
from spotter.coaching.selection import Selection
from spotter.coaching.studios import live_studios
from spotter.coaching.sweep.batch import Batch
from spotter.coaching.sweep.batches import TRAINEES_PER_BATCH, Job, plan_jobs
from spotter.coaching.tally import Failure, Tallies
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import Connection, connect
from spotter.db.templates import sql
from spotter.errors import NotFound, SpotterError

_RECORDED_FAILURES = 1000
_PAUSE_FOR_BUSY_STUDIO = 0.05


@dataclass(frozen=True)
class SweepOptions:
    now: datetime | None = None
    studio_ids: list[str] | None = None
    client_id: str | None = None
    types: list[str] | None = None
    dry_run: bool = False
    no_messages: bool = False
    force: bool = False
    connections: int = field(default_factory=lambda: int(setting("SWEEP_CONNECTIONS", 2, 1, 8)))
    batch_size: int = TRAINEES_PER_BATCH
    timeouts: Timeouts = field(default_factory=Timeouts)

    @property
    def whole(self) -> bool:
        return not (self.studio_ids or self.client_id or self.types)


@dataclass
class SweepReport(Tallies):
    studios: int = 0
    trainees: int = 0
    seconds: float = 0
    dry_run: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            **self.total.counts(),
            "seconds": round(self.seconds, 3),
            "studios": self.studios,
            "trainees": self.trainees,
            "dryRun": self.dry_run,
            "triggers": {type: step.counts() for type, step in self.steps.items() if type},
            "failures": [failure.as_json() for failure in self.failures],
        }


def refuse_made_up_time(conn: Connection, remedy: str) -> None:
    if sql("coaching/sweep/sweep#scheduler_seen").value(conn):
        raise SpotterError(
            "`spotter run` has swept this database, so a made-up time would change real items "
            f"and messages: add {remedy}"
        )


@dataclass
class Sweep:
    dsn: str
    library: Library
    options: SweepOptions = field(default_factory=SweepOptions)
    on_progress: Callable[[int, int], None] = lambda done, total: None
    on_transaction: Callable[[Connection], object] = lambda conn: None
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        named = self.options.types
        self._types = (
            [self.library.trigger(name).type for name in named]
            if named
            else self.library.item_types
        )
        self._report = SweepReport(dry_run=self.options.dry_run)
        self._jobs: deque[tuple[Job, float | None]] = deque()
        self._done = 0
        self._mutex = threading.Lock()
        self._abandoned = threading.Event()

    def run(self) -> SweepReport:
        started = time.perf_counter()
        with connect(self.dsn) as conn:
            with self._transaction(conn) as tx:
                self._plan(tx)
            self._work_on_all_connections(conn)
            if self._jobs:
                raise SpotterError("the sweep was stopped; the batches it finished are saved")
            self._report.seconds = time.perf_counter() - started
            if not self.options.dry_run:
                self._record(conn, tx.now)
        return self._report

    @contextmanager
    def _transaction(self, conn: Connection, studios: Sequence[str] = ()) -> Iterator[Transaction]:
        options = self.options
        db = Database(conn, self.library, options.now, options.timeouts)
        with db.reading() if options.dry_run else db.writing(studios) as tx:
            self.on_transaction(conn)
            tx.trust(SOURCES if options.force else ())
            yield tx

    def _plan(self, tx: Transaction) -> None:
        options = self.options
        if not options.dry_run:
            if options.now and not options.force:
                refuse_made_up_time(tx.conn, "--dry-run, or --force")
            tx.isolating(sorted(SOURCES.keys() - tx.library.absent), partial(self._count, tx))
        if objection := tx.objection(["studios"]):
            self._report.failures += [Failure(None, t.type, objection) for t in tx.library.swept]
        studios = live_studios(tx, options.studio_ids)
        if options.client_id is None:
            jobs = plan_jobs(
                tx, studios, connections=options.connections, batch_size=options.batch_size
            )
        else:
            studios = self._studios_of_trainee(tx, studios, options.client_id)
            jobs = [Job([Selection.trainee(studio, options.client_id)], 1) for studio in studios]
        self._jobs.extend((job, None) for job in jobs)
        self._report.studios = len(studios)
        self._report.trainees = sum(job.trainees for job in jobs)

    def _count(self, tx: Transaction, sources: Sequence[str]) -> None:
        if sources:
            tx.query("coaching/sweep/sweep#count_sources", names=tuple(sources)).run(
                force=self.options.force and self.options.whole, **{name: name for name in sources}
            )

    def _studios_of_trainee(self, tx: Transaction, studios: list[str], client_id: str) -> list[str]:
        query = tx.query("coaching/sweep/sweep#studios_of_trainee")
        if rows := query.rows(studio_ids=studios, client_id=client_id):
            return [row.studio_id for row in rows]
        where = "that studio" if self.options.studio_ids else "any studio"
        raise NotFound(f"there is no trainee {client_id!r} in {where}")

    def _work_on_all_connections(self, first: Connection) -> None:
        self.on_progress(0, self._report.trainees)
        with ExitStack() as stack:
            extra = min(self.options.connections, len(self._jobs)) - 1
            conns = [first, *(stack.enter_context(connect(self.dsn)) for _ in range(extra))]
            pool = stack.enter_context(ThreadPoolExecutor(len(conns), "spotter-sweep"))
            try:
                workers = [pool.submit(self._work, conn) for conn in conns]
                for finished in wait(workers, return_when=FIRST_EXCEPTION).done:
                    finished.result()
            finally:
                self._abandoned.set()

    def _work(self, conn: Connection) -> None:
        while not (self.stop.is_set() or self._abandoned.is_set()):
            with self._mutex:
                if not self._jobs:
                    return
                job, give_up_at = self._jobs.popleft()
            selection, *later = job.selections
            share = job.trainees // len(job.selections)
            self._sweep_or_requeue(conn, selection, share, give_up_at)
            if later:  # The next slice goes first: a huge studio sets the length of the sweep.
                self._jobs.appendleft((Job(later, job.trainees - share), None))

    def _sweep_or_requeue(
        self, conn: Connection, selection: Selection, trainees: int, give_up_at: float | None
    ) -> None:
        """Studios that another writer holds go to the back of the queue, until time runs out."""
        if give_up_at is not None:
            time.sleep(_PAUSE_FOR_BUSY_STUDIO)
        tallies, busy = self._sweep(conn, selection)
        give_up_at = give_up_at or time.monotonic() + self.options.timeouts.statement
        if busy and time.monotonic() < give_up_at:
            self._jobs.append((Job([selection.only(busy)], 0), give_up_at))
        elif busy:
            tallies.record(
                None, (), dict.fromkeys(busy, "another transaction kept the studio locked")
            )
        with self._mutex:
            self._report.merge(tallies)
            self._done += trainees
            self.on_progress(self._done, self._report.trainees)

    def _sweep(self, conn: Connection, selection: Selection) -> tuple[Tallies, list[str]]:
        dry_run, muted = self.options.dry_run, self.options.no_messages
        with self._transaction(conn, selection.studio_ids) as tx:
            taken = selection.studio_ids if dry_run else tx.studios
            batch = Batch(tx, selection.only(taken), self._types, dry_run, muted)
            tallies = batch.sweep() if taken else Tallies()
        return tallies, sorted(set(selection.studio_ids) - set(taken))

    def _record(self, conn: Connection, as_of: datetime) -> None:
        report = self._report
        steps = [{"type": type, **step.counts()} for type, step in report.steps.items()]
        failures = [failure.as_json() for failure in report.failures[:_RECORDED_FAILURES]]
        sql("coaching/sweep/sweep#record").run(
            conn,
            seconds=report.seconds,
            as_of=as_of,
            whole=self.options.whole,
            steps=json.dumps(steps),
            failures=json.dumps(failures),
        )
