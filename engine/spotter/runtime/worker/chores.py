"""What a worker does about once a second, however busy it is."""

import threading
from collections.abc import Sequence
from time import monotonic

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.builtins import Bundle
from spotter.runtime.worker import logs
from spotter.runtime.worker.context import Context
from spotter.runtime.worker.probes import Probe
from spotter.runtime.worker.routing import Router
from spotter.runtime.worker.suspects import SuspectRunner

_PRUNE_BATCH = 10_000
_SECONDS_BETWEEN_PRUNING = 30.0


class Chores:
    def __init__(
        self, context: Context, bundles: Sequence[Bundle], router: Router, suspects: SuspectRunner
    ) -> None:
        self._options = context.options
        self._router = router
        self._suspects = suspects
        self._probes = [Probe(t, context) for bundle in bundles for t in bundle.tasks if t.probe]
        self._others = [bundle.chore for bundle in bundles if bundle.chore]
        self._reminders = [bundle.reminder for bundle in bundles if bundle.reminder]
        self._prune_at = 0.0
        self._doing, self._probing = threading.Lock(), threading.Lock()

    def do(self, conn: Connection) -> bool:
        """True if there is more to prune."""
        with self._doing:
            now = self._options.now
            if lost := sql("runtime/worker#reap").value(conn, dead_worker=None, now=now):
                logs.warning("took back tasks whose lease ran out", count=lost)
            self._suspects.poll(conn)
            for chore in self._others:
                chore(conn)
            if self._options.schedules:
                self._router.fire_schedules(conn)
            return monotonic() >= self._prune_at and self._prune(conn)

    def probe(self, conn: Connection) -> None:
        """Apart from the rest, since a probe may wait on one of the host's locks."""
        with self._probing:
            for probe in self._probes:
                probe.poll(conn)
            for remind in self._reminders:
                remind(conn, self._options.now)

    def _prune(self, conn: Connection) -> bool:
        options = self._options
        pruned = sql("runtime/prune").value(
            conn, retention=options.retention, now=options.now, most=_PRUNE_BATCH
        )
        if pruned < _PRUNE_BATCH:
            self._prune_at = monotonic() + _SECONDS_BETWEEN_PRUNING
        return bool(pruned == _PRUNE_BATCH)
