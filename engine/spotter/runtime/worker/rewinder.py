"""Finding where the waiting work begins, so that a claim need not walk there.

While any transaction stays open, PostgreSQL keeps the index entries of finished tasks, and a look
from the start of the queue passes them all. So claims start at a floor. Work can still appear
below it, by a late commit or a hand-back, and only this slower look lowers the floor to find it.
"""

import threading
from collections.abc import Callable, Sequence
from time import monotonic

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.worker.context import Context
from spotter.runtime.worker.lanes import Lane
from spotter.runtime.worker.routing import Router

_MOST_SECONDS_UNASKED = 1.0
# A look rests for ten times as long as it took, which bounds its share of the server.
_REST_FACTOR = 10
_LONGEST_REST = 10.0


class Rewinder:
    def __init__(
        self, context: Context, lanes: Sequence[Lane], router: Router, wake: Callable[[], None]
    ) -> None:
        self.wanted = threading.Event()
        """Set when a claim found nothing, since what woke it may lie below a floor."""
        self._context = context
        self._lanes = lanes
        self._router = router
        self._wake = wake
        self._lock = threading.Lock()

    def look_when_wanted(self, done: threading.Event) -> None:
        self.wanted.wait(_MOST_SECONDS_UNASKED)
        self.wanted.clear()
        if not done.is_set():
            with self._context.pool.connection() as conn:
                began = monotonic()
                self.look(conn)
            done.wait(min((monotonic() - began) * _REST_FACTOR, _LONGEST_REST))

    def look(self, conn: Connection) -> list[Lane]:
        """Move every floor. Returns the lanes that have a task due."""
        lanes, router = self._lanes, self._router
        with self._lock:
            events = sql("runtime/events#floor").value(conn)
            rows = sql("runtime/worker#floors").rows(
                conn,
                kinds=[lane.kind_id for lane in lanes],
                suspects=[lane.suspect for lane in lanes],
                now=self._context.options.now,
            )
            lowered, router.floor = events < router.floor, events
            for lane, row in zip(lanes, rows, strict=True):
                lowered |= (row.after_at, row.after_id) < lane.floor
                lane.floor = (row.after_at, row.after_id)
        if lowered:
            self._wake()
        return [lane for lane, row in zip(lanes, rows, strict=True) if row.is_due]
