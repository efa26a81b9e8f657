"""The coaching side as built-in tasks: the sweep, events, flows and snoozes. And its outboxes."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg

from spotter.coaching.delivery import item_webhook
from spotter.coaching.delivery.messages import MessageOutbox
from spotter.coaching.delivery.senders import SenderChoice, configured_sender
from spotter.coaching.events.custom import RAISE_EVENT, CustomEvent
from spotter.coaching.events.functions import EVENTS, ShippedEvent
from spotter.coaching.events.scheduled_forms import raise_due_forms
from spotter.coaching.events.turns import Turns
from spotter.coaching.flows.due import advance_due_runs, due_runs
from spotter.coaching.gauges import gauges
from spotter.coaching.held_up import HeldUp
from spotter.coaching.inbox.retention import erase_old_texts
from spotter.coaching.inbox.waking import due_snoozes, wake_due_items
from spotter.coaching.library import Library
from spotter.coaching.limits import Timeouts
from spotter.coaching.lookout import end_blockers
from spotter.coaching.source_locks import SourceLocked
from spotter.coaching.sweep.notes import QUICK, SLOW, Lane
from spotter.coaching.sweep.options import SweepOptions
from spotter.coaching.sweep.replica import check_replica
from spotter.coaching.sweep.run import Sweep
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import Database, StudioBusy
from spotter.db.connection import Connection, describe
from spotter.db.faults import PassingFault, is_passing
from spotter.db.templates import sql
from spotter.errors import InvalidInput, SpotterError
from spotter.runtime.builtins import Bundle, CoreEvent, SystemTask
from spotter.runtime.sending.route import Route
from spotter.runtime.sending.sender import Sender
from spotter.runtime.task_errors import Interrupted, TaskError

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

log = logging.getLogger("spotter.coaching")

_HOURLY = {"config": {"kind": "interval", "interval": 1, "unit": "hours"}, "overlap": "skip"}
_SECONDS_BETWEEN_ERASINGS = 86_400
_MOST_SENDS = 1000
_PAUSE_FOR_BUSY_STUDIO = 0.2
# A scheduled sweep waits this long for a locked table, since the next one may be an hour away.
_PATIENCE_FOR_A_MIGRATION = 600
# An event that waits for a row is set back, so that it does not keep a thread from the others.
_EVENTS_LOCK_TIMEOUT = 0.25


@dataclass(frozen=True)
class CoachingOptions:
    sql_dir: Path | None = None
    sender: SenderChoice = None
    history_days: int | None = None
    """How long the texts of messages, runs and closed items are kept. None is for ever."""
    send_concurrency: int | None = None
    """How many sends are in flight at once. None leaves it to the kind of sender."""
    sweep_every: timedelta | None = None
    """Asks for sweeps between the hourly ones."""

    def __post_init__(self) -> None:
        if self.history_days is not None and self.history_days < 1:
            raise InvalidInput("history_days must be 1 or more")
        if self.send_concurrency is not None and not 1 <= self.send_concurrency <= _MOST_SENDS:
            raise InvalidInput(f"send_concurrency must be from 1 to {_MOST_SENDS}")
        every = self.sweep_every
        if every is not None and not timedelta(seconds=1) <= every <= timedelta(hours=1):
            raise InvalidInput("--sweep-every must be from 1s to 1h")


def coaching_bundle(options: CoachingOptions) -> Bundle:
    work = _Work(options)
    endless = partial(SystemTask, timeout=None, exclusive=True)
    persistent = partial(SystemTask, crash_free=True, never_gives_up=True)
    queued = [name for name, kind in EVENTS.items() if not kind.only_notes]
    sweeps_often = options.sweep_every and options.sweep_every < timedelta(hours=1)
    schedules = {
        "task-generator-hourly": "sweep",
        "scheduled-forms-hourly": "check_scheduled_forms",
    }
    return Bundle(
        events=[
            *map(CoreEvent, (*EVENTS, RAISE_EVENT)),
            CoreEvent("inbox_item_opened", only_if_subscribed=True),
            CoreEvent("inbox_item_closed", only_if_subscribed=True),
            CoreEvent("inbox_item_reassigned", only_if_subscribed=True),
        ],
        tasks=[
            endless(
                "sweep",
                work.sweep,
                at_startup=True,
                probe=work.sweep_is_due if sweeps_often else None,
            ),
            *(
                endless(name, partial(work.follow, lane), probe=lane.is_due)
                for name, lane in (("follow_changes", QUICK), ("follow_slow_changes", SLOW))
            ),
            endless("check_scheduled_forms", work.check_scheduled_forms, at_startup=True),
            endless("advance_flows", work.advance_flows, probe=work.runs_are_due),
            endless("wake_items", work.wake_items, probe=work.snoozes_are_due),
            endless("erase_history", work.erase_history, probe=work.erasing_is_due),
            # A queued event is the only record that something happened.
            *(persistent(name, partial(work.handle_event, name)) for name in queued),
            persistent(RAISE_EVENT, work.handle_custom_event),
        ],
        triggers=[
            *(
                {"kind": "schedule", "triggerKey": key, "taskIdentifier": task, **_HOURLY}
                for key, task in schedules.items()
            ),
            *(
                {
                    "kind": "event",
                    "eventIdentifier": f"core:{name}",
                    "taskIdentifier": name,
                    "dataTemplate": {
                        "studioId": "{{ event.data.studioId }}",
                        "id": "{{ event.data.id }}",
                        "calledAt": "{{ event.createdAt }}",
                    },
                }
                for name in queued
            ),
            {
                "kind": "event",
                "eventIdentifier": f"core:{RAISE_EVENT}",
                "taskIdentifier": RAISE_EVENT,
                "dataTemplate": {"calledAt": "{{ event.createdAt }}"},
            },
        ],
        preflight=work.preflight,
        chore=end_blockers,
        gauges=gauges,
        routes=work.routes,
        reminder=work.remind,
    )


class _Work:
    def __init__(self, options: CoachingOptions) -> None:
        self._options = options
        self._folder = Library.load(options.sql_dir) if options.sql_dir else None
        self._erase_at = 0.0
        self._messages = MessageOutbox()
        self._turns = Turns()

    @cached_property
    def sender(self) -> Sender | None:
        return configured_sender(self._options.sender, self._options.send_concurrency)

    def preflight(self, conn: Connection) -> None:
        """Wrong settings stop a worker at its start, not at its first task."""
        with Database(conn, self._folder).writing():
            _, replica_dsn = self.sender, SweepOptions().replica_dsn
        if replica_dsn:
            check_replica(replica_dsn, conn)

    def sweep_is_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(sql("coaching/sweep/log#is_due").value(conn, every=self._options.sweep_every))

    def sweep(self, task: SystemTaskRun) -> Any:
        with self._database(task).writing() as tx:
            tx.query("coaching/sweep/log#note_scheduler").run()
        sweep = Sweep(
            task.dsn,
            None,
            SweepOptions(patience=_PATIENCE_FOR_A_MIGRATION, scheduled=True),
            on_transaction=partial(
                sql("runtime/worker#begin_work").run, depth=task.depth, now=None
            ),
            stop=task.stopping,
        )
        report = sweep.run()
        _fail_on(report)
        return report.as_json() | ({"triggers": {}} if report.quiet else {})

    def follow(self, lane: Lane, task: SystemTaskRun) -> Any:
        total = Tally()
        for tallies in lane.follow(self._database(task), task.stopping.wait):
            total.add(tallies.total)
            _log_lasting(tallies)
        return total.counts()

    def check_scheduled_forms(self, task: SystemTaskRun) -> Any:
        tallies = raise_due_forms(self._database(task))
        _set_back_if_locked(tallies)
        _fail_on(tallies)
        return tallies.total.counts()

    def handle_event(self, name: str, task: SystemTaskRun) -> Any:
        studio_id, id = task.data.get("studioId"), task.data.get("id")
        if not (isinstance(studio_id, str) and isinstance(id, str)):
            raise TaskError(f"{name} needs a studioId and an id, both as text")
        return self._handle(ShippedEvent(name, studio_id, id), task)

    def handle_custom_event(self, task: SystemTaskRun) -> Any:
        with task.connection() as conn:
            event = CustomEvent.queued(conn, task.id)
        try:
            return self._handle(event, task)
        except psycopg.DataError as error:
            if error.diag.column_name:  # An argument is refused, such as a type that has gone.
                raise TaskError(describe(error)) from None
            raise

    def _handle(self, event: ShippedEvent | CustomEvent, task: SystemTaskRun) -> Any:
        called_at = (given := task.data.get("calledAt")) and datetime.fromisoformat(given)
        db = replace(self._database(task), timeouts=Timeouts(lock=_EVENTS_LOCK_TIMEOUT))
        with self._turns.at(str(event.studio_id)), db.writing() as tx:
            tallies = event.handle(tx, called_at)
        # What worked is committed. The next try finds it done, and does the rest.
        for failure in tallies.failures:
            error = PassingFault if is_passing(failure.cause) else SpotterError
            raise error(f"{failure.type or 'owner sync'}: {failure.error}")
        return tallies.total.counts()

    def runs_are_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(due_runs(Database(conn, now=now), 1, HeldUp()))

    def advance_flows(self, task: SystemTaskRun) -> Any:
        return _counts(task, advance_due_runs(self._database(task), task.stopping.is_set))

    def snoozes_are_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(due_snoozes(Database(conn, now=now), limit=1))

    def wake_items(self, task: SystemTaskRun) -> Any:
        return _counts(task, wake_due_items(self._database(task), task.stopping.is_set))

    def erasing_is_due(self, conn: Connection, now: datetime | None) -> bool:
        return self._options.history_days is not None and time.monotonic() >= self._erase_at

    def erase_history(self, task: SystemTaskRun) -> Any:
        if self._options.history_days is None:  # Another worker asked for it, and will ask again.
            return {}
        db, days = self._database(task), self._options.history_days
        erased = erase_old_texts(db, days, task.stopping.is_set)
        self._erase_at = time.monotonic() + _SECONDS_BETWEEN_ERASINGS
        return dict(erased)

    def routes(self, conn: Connection) -> Iterator[Route]:
        if self.sender:
            yield Route(self._messages.route, self._messages, self.sender)
        if items := item_webhook.configured_route(conn, self._options.send_concurrency):
            yield items

    def remind(self, conn: Connection, now: datetime | None) -> None:
        if self.sender is None:
            self._messages.remind_of_the_sender(conn, now)

    def _database(self, task: SystemTaskRun) -> Database:
        return Database(task.transaction, now=task.now)


def _counts(task: SystemTaskRun, tallies: Tallies) -> dict[str, float]:
    """Work in a busy studio is still due, so the task pauses before it is asked for again."""
    _log_lasting(tallies)
    _set_back_if_locked(tallies)
    busy = any(isinstance(each.cause, StudioBusy) for each in tallies.failures)
    if task.stopping.wait(_PAUSE_FOR_BUSY_STUDIO if busy else 0):
        raise Interrupted
    return tallies.total.counts()


def _set_back_if_locked(tallies: Tallies) -> None:
    for failure in tallies.failures:
        if isinstance(failure.cause, SourceLocked):
            raise failure.cause


def _log_lasting(tallies: Tallies) -> None:
    lasting = [f for f in tallies.failures if not isinstance(f.cause, SourceLocked | StudioBusy)]
    for line in Tallies(failures=lasting).causes():
        log.error("work is postponed: %s", line)


def _fail_on(tallies: Tallies) -> None:
    for line in tallies.causes():
        log.error("%s", line)
    if tallies.failures:
        raise TaskError(
            f"{len(tallies.failures)} failures, the first: {tallies.failures[0].error}",
            details=[failure.as_json() for failure in tallies.failures[:100]],
        )
