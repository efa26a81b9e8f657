"""The coaching side as built-in tasks: the sweep, scheduled forms, events, flows and messages."""

from __future__ import annotations

import logging
import time
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spotter.backoff import backoff
from spotter.coaching.events.functions import EVENTS
from spotter.coaching.events.handling import NotNow, Outcome, handle
from spotter.coaching.events.scheduled_forms import raise_due_forms
from spotter.coaching.flows.due import advance_due_runs, due_runs
from spotter.coaching.library import Library
from spotter.coaching.messages.delivery import deliver, due_messages
from spotter.coaching.messages.senders import Sender, SenderChoice, configured_sender
from spotter.coaching.sweep.run import Sweep, SweepOptions
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Database
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import NotFound, SpotterError
from spotter.runtime.builtins import Bundle, CoreEvent, SystemTask
from spotter.runtime.task_errors import Interrupted, Retry, TaskError
from spotter.runtime.tasks import enqueue

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

log = logging.getLogger("spotter.coaching")

_HOURLY = {"kind": "interval", "interval": 1, "unit": "hours"}
_SECONDS_BETWEEN_REMINDERS = 3600
_PAUSE_FOR_BUSY_STUDIO = 0.2


def coaching_bundle(sql_dir: Path | None, sender: SenderChoice) -> Bundle:
    work = _Work(sql_dir, sender)
    endless = partial(SystemTask, timeout=None, exclusive=True)
    schedules = {
        "task-generator-hourly": "sweep",
        "scheduled-forms-hourly": "check_scheduled_forms",
    }
    return Bundle(
        events=[
            *map(CoreEvent, EVENTS),
            CoreEvent("inbox_item_opened", only_if_subscribed=True),
            CoreEvent("inbox_item_closed", only_if_subscribed=True),
        ],
        tasks=[
            endless("sweep", work.sweep, at_startup=True),
            endless("check_scheduled_forms", work.check_scheduled_forms, at_startup=True),
            endless("advance_flows", work.advance_flows, probe=work.runs_are_due),
            endless("deliver_messages", work.deliver_messages, probe=work.messages_are_due),
            *(
                SystemTask(name, partial(work.handle_event, name), crash_free=True)
                for name in EVENTS
            ),
        ],
        triggers=[
            *(
                {"kind": "schedule", "triggerKey": key, "taskIdentifier": task, "config": _HOURLY}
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
                for name in EVENTS
            ),
        ],
        preflight=work.preflight,
    )


class _Work:
    def __init__(self, sql_dir: Path | None, sender: SenderChoice) -> None:
        self.library = Library.load(sql_dir)
        self._chosen_sender = sender
        self._remind_at = 0.0

    @cached_property
    def sender(self) -> Sender | None:
        return configured_sender(self._chosen_sender)

    def preflight(self, conn: Connection) -> None:
        """Wrong settings stop a worker at its start, not at its first task."""
        with Database(conn, self.library).writing():
            _ = self.sender, SweepOptions()

    def sweep(self, task: SystemTaskRun) -> Any:
        with self._database(task).writing() as tx:
            tx.query("coaching/sweep/sweep#note_scheduler").run()
        sweep = Sweep(
            task.dsn,
            self.library,
            SweepOptions(),
            on_transaction=partial(
                sql("runtime/worker#begin_work").run, depth=task.depth, now=None
            ),
            stop=task.stopping,
        )
        report = sweep.run()
        _fail_on(report)
        return report.as_json()

    def check_scheduled_forms(self, task: SystemTaskRun) -> Any:
        tallies = raise_due_forms(self._database(task))
        _fail_on(tallies)
        return tallies.total.counts()

    def handle_event(self, name: str, task: SystemTaskRun) -> Any:
        studio_id, id, called_at = (
            task.data.get(field) for field in ("studioId", "id", "calledAt")
        )
        if not (isinstance(studio_id, str) and isinstance(id, str)):
            raise TaskError(f"{name} needs a studioId and an id, both as text")
        try:
            with self._database(task).writing() as tx:
                called_at = called_at and datetime.fromisoformat(called_at)
                outcome = handle(tx, EVENTS[name], studio_id, id, called_at)
        except NotNow:
            outcome = Outcome(queued=True)
        except NotFound:
            raise
        except SpotterError as error:
            raise _retry(task, str(error)) from None
        if outcome.errors:
            raise _retry(task, "; ".join(outcome.errors))
        if outcome.queued:
            self._come_back_later(name, task)
        return outcome.counts()

    def _come_back_later(self, name: str, task: SystemTaskRun) -> None:
        """A busy studio is no failure, and waiting for it would hold up other studios' events."""
        with task.transaction() as conn:
            delay = backoff(task.depth + 1, first=_PAUSE_FOR_BUSY_STUDIO, most=120, factor=1.5)
            enqueue(conn, "core", name, task.data, delay=delay)

    def runs_are_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(due_runs(Database(conn, self.library, now), limit=1))

    def advance_flows(self, task: SystemTaskRun) -> Any:
        tally, busy = advance_due_runs(self._database(task), task.stopping.is_set)
        if task.stopping.wait(_PAUSE_FOR_BUSY_STUDIO if busy else 0):
            raise Interrupted
        return tally.counts()

    def messages_are_due(self, conn: Connection, now: datetime | None) -> bool:
        with Database(conn, self.library, now).reading() as tx:
            due = bool(due_messages(tx, limit=1))
        if due and self.sender is None and time.monotonic() >= self._remind_at:
            self._remind_at = time.monotonic() + _SECONDS_BETWEEN_REMINDERS
            log.warning(
                "messages are waiting, but there is no sender: set SPOTTER_PUSH_URL or --sender"
            )
        return due and self.sender is not None

    def deliver_messages(self, task: SystemTaskRun) -> Any:
        if self.sender is None:  # Another worker asked for this task, and will ask again.
            return {"sent": 0}
        return {"sent": deliver(self._database(task), self.sender, task.stopping.is_set)}

    def _database(self, task: SystemTaskRun) -> Database:
        return Database(task.transaction, self.library, task.now)


def _retry(task: SystemTaskRun, cause: str) -> Retry:
    return Retry(backoff(task.attempt, first=20, most=3600, factor=4), cause)


def _fail_on(tallies: Tallies) -> None:
    for failure in tallies.failures:
        log.error(
            "%s failed for studio %r: %s",
            failure.type or "the sweep",
            failure.studio_id,
            failure.error,
        )
    if tallies.failures:
        raise TaskError(
            f"{len(tallies.failures)} failures, the first: {tallies.failures[0].error}",
            details=[failure.as_json() for failure in tallies.failures[:100]],
        )
