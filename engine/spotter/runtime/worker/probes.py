"""Enqueueing the system tasks whose probes say that work is due."""

from dataclasses import dataclass
from time import monotonic

from spotter.backoff import backoff
from spotter.db.connection import Connection, describe
from spotter.db.faults import is_passing, is_stale_plan
from spotter.db.templates import sql
from spotter.runtime.builtins import SystemTask
from spotter.runtime.worker import logs
from spotter.runtime.worker.context import Context

_MOST_BACKOFF = 60.0
_MOST_RUNS_IN_A_DRAIN = 100


@dataclass
class Probe:
    task: SystemTask
    context: Context
    _last_run: int | None = None
    _failures: int = 0
    _streak: int = 0
    _resting_until: float = 0.0

    def poll(self, conn: Connection) -> None:
        """After a lasting failure, of the probe or of its task, it rests for ever longer."""
        assert self.task.probe
        if self._last_run is not None:
            status = sql("runtime/tasks#status").value(conn, id=self._last_run)
            if status in ("queued", "running"):
                return
            self._last_run = None
            if status == "failed":
                self._rest()
            else:
                self._failures = 0
        if monotonic() < self._resting_until:
            return
        try:
            due = self.task.probe(conn, self.context.options.now)
        except Exception as error:
            if conn.closed or is_stale_plan(error):
                raise
            self.context.troubles.note("probe failed", describe(error), task=self.task.identifier)
            if not is_passing(error):
                self._rest()
            return
        self._streak = self._streak + 1 if due else 0
        if self.context.options.drain and self._streak > _MOST_RUNS_IN_A_DRAIN:
            logs.warning("work stays due however often its task runs", task=self.task.identifier)
            self._resting_until = monotonic() + _MOST_BACKOFF
        elif due:
            enqueue = sql("runtime/tasks#enqueue_unless_present")
            self._last_run = enqueue.value(conn, task=self.task.identifier)

    def _rest(self) -> None:
        self._failures += 1
        self._resting_until = monotonic() + backoff(self._failures, first=2, most=_MOST_BACKOFF)
