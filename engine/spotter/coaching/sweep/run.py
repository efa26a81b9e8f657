"""A whole sweep: screens and confirms on several connections, and the record of it."""

import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import psycopg

from spotter.arguments import texts_or_all
from spotter.coaching.library import Library
from spotter.coaching.limits import Timeouts
from spotter.coaching.lookout import lookout
from spotter.coaching.messages.foresight import count_fates
from spotter.coaching.messages.surges import InParts
from spotter.coaching.narrowing import TooSlow
from spotter.coaching.selection import Selection
from spotter.coaching.studios import live_studios
from spotter.coaching.sweep.batches import TRAINEES_PER_BATCH, Batch, plan_batches
from spotter.coaching.sweep.confirm import Confirm
from spotter.coaching.sweep.jobs import Job, Jobs
from spotter.coaching.sweep.replica import Replica, TryOnReplica
from spotter.coaching.sweep.screen import Screening, screen
from spotter.coaching.sweep.steps import only_in, steps_for
from spotter.coaching.tally import Failure, Tallies
from spotter.coaching.transaction import Database, StudioBusy, Transaction
from spotter.db.connection import Connection, connect, describe
from spotter.db.templates import sql
from spotter.environment import setting
from spotter.errors import NotFound, SpotterError

log = logging.getLogger("spotter.coaching")

_RECORDED_FAILURES = 1000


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
    patience: float | None = None
    """Seconds for which to come back to a table that is locked. By default, the lock timeout."""
    replica_dsn: str | None = field(
        default_factory=lambda: os.environ.get("SPOTTER_REPLICA_DSN"), repr=False
    )
    replica_wait: float = field(default_factory=lambda: setting("REPLICA_WAIT", 5, 0, 3600))
    """Seconds that the replica gets to catch up."""
    scheduled: bool = False
    """Then one that finds nothing, soon after another, gets no line in the log."""

    @property
    def whole(self) -> bool:
        return not (self.studio_ids or self.client_id or self.types)


@dataclass
class SweepReport(Tallies):
    studios: int = 0
    trainees: int = 0
    seconds: float = 0
    dry_run: bool = False

    @property
    def quiet(self) -> bool:
        """Nothing changed, and nothing failed."""
        return not (self.failures or any((self.total.counts() | {"seconds": 0}).values()))

    def as_json(self) -> dict[str, Any]:
        return {
            **self.total.counts(),
            "messageFates": self.total.fates.as_json(),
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
            self._take_stock(tx)
        if objection := tx.objection(["studios"]):
            self._report.failures += [Failure(None, t.type, objection) for t in tx.library.swept]
        studios = live_studios(tx, options.studio_ids)
        gone = self._gone_studios(tx, studios)
        if options.client_id is None:
            size = {"connections": options.connections, "batch_size": options.batch_size}
            batches = plan_batches(tx, studios, **size)
            batches += [batch._replace(trainees=0) for batch in plan_batches(tx, gone)]
        else:
            studios = self._studios_of_trainee(tx, studios + gone, options.client_id)
            batches = [Batch([Selection.trainee(id, options.client_id)], 1) for id in studios]
        self._sliced = {each.selections[0].studio_ids[0] for each in batches if each.selections[1:]}
        self._types = types or tx.library.item_types
        steps = steps_for(tx.library, self._types)
        self._jobs.add(
            Job(dict.fromkeys(steps, selection), trainees=batch.trainees // len(batch.selections))
            for batch in batches
            for selection in batch.selections
        )
        self._report.studios = len(studios)
        self._report.trainees = sum(batch.trainees for batch in batches)

    def _take_stock(self, tx: Transaction) -> None:
        """Notes which sources are large, and which time zones the server knows."""

        def count(sources: Sequence[str]) -> None:
            tx.query("coaching/sweep/sweep#count_sources", names=tuple(sources)).run(
                force=self.options.force and self.options.whole
            )

        tx.objection(tx.library.sources)
        for name in tx.library.sources:
            for error in tx.isolating([name], count)[1].values():
                log.info("source %s was not counted: %s", name, describe(error))
        tx.query("coaching/studios#learn_zones").run()

    def _gone_studios(self, tx: Transaction, live: list[str]) -> list[str]:
        """Those that are deleted or missing, and still have something to end."""
        holding = {id for (id,) in tx.query("coaching/sweep/sweep#studios_with_live_work").run()}
        named = texts_or_all(self.options.studio_ids)
        return sorted(holding.intersection(named or holding).difference(live))

    def _studios_of_trainee(self, tx: Transaction, studios: list[str], client_id: str) -> list[str]:
        query = tx.query("coaching/sweep/sweep#studios_of_trainee")
        if rows := query.rows(studio_ids=studios, client_id=client_id):
            return [row.studio_id for row in rows]
        where = "that studio" if self.options.studio_ids else "any studio"
        raise NotFound(f"there is no trainee {client_id!r} in {where}")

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
            sql("coaching/sweep/sweep#record").run(
                stack.enter_context(connect(self.dsn)) if conn.closed else conn,
                seconds=report.seconds,
                as_of=as_of,
                whole=self.options.whole,
                may_skip=self.options.scheduled and report.quiet,
                steps=json.dumps(steps),
                failures=json.dumps(failures),
            )
