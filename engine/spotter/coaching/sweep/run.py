"""A whole sweep: screens and confirms on several connections, and the record of it."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.lookout import lookout
from spotter.coaching.messages.foresight import count_fates
from spotter.coaching.messages.surges import InParts
from spotter.coaching.narrowing import TooSlow
from spotter.coaching.sweep.confirm import Confirm
from spotter.coaching.sweep.jobs import Job, Jobs
from spotter.coaching.sweep.options import SweepOptions
from spotter.coaching.sweep.planning import coverage, refuse_made_up_time, take_stock
from spotter.coaching.sweep.replica import Replica, TryOnReplica
from spotter.coaching.sweep.report import SweepReport
from spotter.coaching.sweep.screen import Screening, screen
from spotter.coaching.sweep.steps import only_in, steps_for
from spotter.coaching.tally import Failure, Tallies
from spotter.coaching.transaction import Database, StudioBusy, Transaction
from spotter.db.connection import Connection, connect, describe
from spotter.db.templates import sql
from spotter.errors import SpotterError

log = logging.getLogger("spotter.coaching")

_RECORDED_FAILURES = 1000


@dataclass
class Sweep:
    dsn: str
    folder: Library | None = None
    options: SweepOptions = field(default_factory=SweepOptions)
    on_progress: Callable[[int, int], None] = lambda done, total: None
    on_transaction: Callable[[Connection], object] = lambda conn: None
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        timeouts = self.options.timeouts
        self._report = SweepReport(dry_run=self.options.dry_run)
        self._jobs = Jobs(timeouts.statement, self.options.patience or timeouts.lock)
        self._done = 0
        self._in_parts = InParts()
        self._mutex = threading.Lock()
        self._abandoned = threading.Event()

    def run(self) -> SweepReport:
        options, started = self.options, time.perf_counter()
        with connect(self.dsn) as conn, lookout(self.dsn, options.timeouts):
            with self._transaction(conn) as tx:
                self._began = tx.now, time.monotonic()
                self._plan(tx)
            self._replica = Replica.caught_up(options.replica_dsn, conn, options.replica_wait)
            self._work_on_all_connections(conn)
            if self._jobs:
                raise SpotterError("the sweep was stopped; the batches it finished are saved")
            self._finish_sliced_studios(conn)
            self._report.seconds = time.perf_counter() - started
            if not options.dry_run:
                self._record(conn, tx.now)
        return self._report

    @contextmanager
    def _transaction(self, conn: Connection, studios: Sequence[str] = ()) -> Iterator[Transaction]:
        options = self.options
        db = Database(conn, self.folder, options.now, options.timeouts)
        with db.reading() if options.dry_run else db.writing(studios) as tx:
            self.on_transaction(conn)
            tx.trusting = options.force
            yield tx

    def _plan(self, tx: Transaction) -> None:
        options = self.options
        types = options.types and [tx.library.trigger(name).type for name in options.types]
        tx.wait_for(["studios", "clients"])
        if not options.dry_run:
            if options.now and not options.force:
                refuse_made_up_time(tx.conn, "--dry-run, or --force")
            take_stock(tx, options)
        if objection := tx.objection(["studios"]):
            self._report.failures += [Failure(None, t.type, objection) for t in tx.library.swept]
        covered = coverage(tx, options)
        self._sliced = covered.sliced_studios
        self._types = types or tx.library.item_types
        steps = steps_for(tx.library, self._types)
        self._jobs.add(
            Job(dict.fromkeys(steps, selection), trainees=batch.trainees // len(batch.selections))
            for batch in covered.batches
            for selection in batch.selections
        )
        self._report.studios = covered.studios
        self._report.trainees = sum(batch.trainees for batch in covered.batches)

    def _work_on_all_connections(self, first: Connection) -> None:
        self.on_progress(0, self._report.trainees)
        count = max(min(self.options.connections, len(self._jobs)), 1)
        with ThreadPoolExecutor(count, "spotter-sweep") as pool:
            try:
                workers = [pool.submit(self._work, None if n else first) for n in range(count)]
                for finished in wait(workers, return_when=FIRST_EXCEPTION).done:
                    finished.result()
            finally:
                self._abandoned.set()

    def _work(self, conn: Connection | None) -> None:
        with ExitStack() as stack:
            try_on_replica = stack.enter_context(self._replica.session())
            while not (self.stop.is_set() or self._abandoned.is_set()):
                with self._jobs.take() as job:
                    if job is None:
                        return
                    if conn is None or conn.closed:
                        conn = stack.enter_context(connect(self.dsn))
                    tallies = self._do(conn, job, try_on_replica)
                with self._mutex:
                    self._report.merge(tallies)
                    self._done += job.trainees
                    self.on_progress(self._done, self._report.trainees)

    def _do(self, conn: Connection, job: Job, try_on_replica: TryOnReplica) -> Tallies:
        """What cannot be done now goes back into the queue, and holds nothing meanwhile."""
        try:
            if job.screened:
                return self._confirm(conn, job)
            screening = try_on_replica(partial(self._screen, job)) or self._screen(job, conn)
            timed_out = isinstance(screening.trouble, psycopg.errors.QueryCanceled)
            if timed_out and len(job.studio_ids) > 1:
                raise TooSlow("a statement timed out")
            self._jobs.confirm(screening.suspects, screening.unscreened)
            return screening.times
        except TooSlow:
            self._jobs.set_aside(job)
        except psycopg.Error as error:
            if not (conn.closed and self._jobs.after_losing_connection(job)):
                raise
            log.warning("a batch lost its connection, and is swept again: %s", describe(error))
        return Tallies()

    def _screen(self, job: Job, conn: Connection) -> Screening:
        options, (began_at, clock) = self.options, self._began
        # By the primary's clock, wherever it runs.
        now = options.now or began_at + timedelta(seconds=time.monotonic() - clock)
        folder = self.folder if options.dry_run else None
        with Database(conn, folder, now, options.timeouts).reading() as tx:
            tx.trusting = options.force
            return screen(tx, next(iter(job.work.values())), list(job.work), self._types)

    def _confirm(self, conn: Connection, job: Job) -> Tallies:
        dry_run = self.options.dry_run
        with self._transaction(conn, job.studio_ids) as tx:
            taken = job.studio_ids if dry_run else tx.studios
            work = only_in(job.work, taken)
            tallies = Confirm(tx, work, self._types, dry_run, self.options.no_messages).run()
            if not dry_run:
                written = (draft for step in tallies.steps.values() for draft in step.drafts)
                self._in_parts.keep_back(tx, [d for d in written if d["studio_id"] in self._sliced])
            count_fates(tx, tallies, but=self._sliced)
        busy = set(job.studio_ids) - set(taken)
        tallies.record(None, (), {studio: StudioBusy() for studio in sorted(busy)})
        if not dry_run:
            tallies.failures = self._jobs.come_back(job, tallies.failures)
        return tallies

    def _finish_sliced_studios(self, conn: Connection) -> None:
        """Only now is it known whether their messages are a surge."""
        if any(step.drafts for step in self._report.steps.values()):
            with ExitStack() as stack:
                conn = stack.enter_context(connect(self.dsn)) if conn.closed else conn
                tx = stack.enter_context(self._transaction(conn))
                self._in_parts.let_go(tx, self._sliced)
                count_fates(tx, self._report)

    def _record(self, conn: Connection, as_of: datetime) -> None:
        report = self._report
        steps = [{"type": type, **step.counts()} for type, step in report.steps.items()]
        failures = [failure.as_json() for failure in report.failures[:_RECORDED_FAILURES]]
        with ExitStack() as stack:
            sql("coaching/sweep/log#record").run(
                stack.enter_context(connect(self.dsn)) if conn.closed else conn,
                seconds=report.seconds,
                as_of=as_of,
                whole=self.options.whole,
                may_skip=self.options.scheduled and report.quiet,
                steps=json.dumps(steps),
                failures=json.dumps(failures),
            )
