"""The tasks that this worker holds: claiming them, keeping their leases, recording their end."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import repeat
from queue import Empty, SimpleQueue
from time import monotonic

from spotter.db.connection import Connection, deadline
from spotter.db.templates import sql
from spotter.environment import database_timeout
from spotter.runtime.payloads import BATCH_BYTES, dumps
from spotter.runtime.reactions import as_list
from spotter.runtime.registry import CORE
from spotter.runtime.worker.attempt_log import AttemptLog
from spotter.runtime.worker.context import Context
from spotter.runtime.worker.endings import Ending, Final, Requeue
from spotter.runtime.worker.lanes import MAX_BATCH, Lane
from spotter.runtime.worker.lease import Lease
from spotter.runtime.worker.task import SystemTaskRun, Task

_SECONDS_PER_WAIT = 0.2


class HeldTasks:
    """`claim`, `settle` and `renew` are each called from one thread."""

    def __init__(self, context: Context, wake: Callable[[], None]) -> None:
        self.lanes: list[Lane] = []
        self.endings: SimpleQueue[Ending | None] = SimpleQueue()
        self.attempts = AttemptLog(context.troubles)
        self._context = context
        self._options = options = context.options
        self._pool = context.pool
        self._wake = wake
        self._lease_time = timedelta(seconds=options.lease)
        self._held: dict[Lease, Lane] = {}
        self._renewed_at = self._settled_at = monotonic()
        self._patience = max(database_timeout(), options.lease)
        self._finals: list[Final] = []
        self._requeues: list[Requeue] = []
        self._ended: Counter[Lease] = Counter()

    def is_empty(self) -> bool:
        return not self._held

    def running(self) -> list[tuple[Lane, Task]]:
        return [(lane, task) for lane in self.lanes for task in lane.running.copy()]

    def claim(self, conn: Connection) -> bool:
        """Fill the lanes. False if that found nothing, having looked from the floors."""
        if self._options.isolated:
            return self.is_empty() and any(self._claim(conn, [lane]) for lane in self.lanes)
        return self._claim(conn, self.lanes)

    def settle(self) -> None:
        """Wait for outcomes and record them. After a failure, the next call repeats the batch."""
        if self._ended or self._gather():
            self._record()
        self._settled_at = monotonic()

    def renew(self) -> None:
        """The heartbeat. It also stops the running tasks that are no longer ours."""
        running, began = self.running(), monotonic()
        if began - self._settled_at > self._patience:
            return  # No outcome gets through, so the tasks are better off with another worker.
        if leases := [lease.id for lease in self._held.copy()]:
            # A hung connection must leave time to renew on another.
            with self._pool.connection() as conn, deadline(conn, max(self._options.lease / 3, 1)):
                ids = [task.id for _, task in running]
                held = set(
                    sql("runtime/worker#renew").rows(
                        conn, leases=leases, lease_time=self._lease_time, tasks=ids
                    )
                )
            for lane, task in running:
                if (task.id, task.lease.id) not in held and task in lane.running:
                    lane.revoke(task)
        self._renewed_at = began

    def patrol(self) -> None:
        for lane in self.lanes:
            if lane.patrol():
                self._wake()
        if monotonic() - self._renewed_at > self._options.lease:
            for _, task in self.running():  # Cut off for so long that another worker may have them.
                task.stopping.set()

    def _claim(self, conn: Connection, lanes: Sequence[Lane]) -> bool:
        asked = [
            (lane, lane.cursor or lane.floor, room) for lane in lanes if (room := lane.room()) > 0
        ]
        if not asked:
            return False
        wishes = [
            {
                "kind": lane.kind_id,
                "suspect": lane.suspect,
                "most": room,
                "after_at": at.isoformat(),
                "after_id": id,
            }
            for lane, (at, id), room in asked
        ]
        batches = sql("runtime/worker#claim").binary_rows(
            conn,
            wishes=dumps(wishes),
            worker=self._options.name,
            lease_time=self._lease_time,
            now=self._options.now,
            stamp=self._context.stamp,
        )
        resumed = any(lane.cursor for lane, _, _ in asked)
        for lane, _, _ in asked:
            lane.cursor = None
        for number, lease_id, last_at, last_id, *columns in batches:
            lane, _, room = asked[number]
            count = len(columns[0])
            lease = Lease(lease_id, lane.kind, self._context, count)
            self._held[lease] = lane
            if count == room:
                lane.cursor = (last_at, last_id)
            make = SystemTaskRun if lane.kind.owner == CORE else Task
            lane.add(map(make, repeat(lease), *columns), count)
        return bool(batches) or resumed

    def _gather(self) -> bool:
        size = 0
        try:
            ending = self.endings.get(timeout=_SECONDS_PER_WAIT)
        except Empty:
            return False
        while ending is not None:
            if isinstance(ending, Requeue):
                self._requeues.append(ending)
            else:
                self._finals.append(ending)
                task, result, error, children = ending
                size += len(result) + len(error)
                if children or task.emitted:
                    size += sum(map(len, children)) + sum(map(len, task.emitted))
            if self.endings.empty() or size > BATCH_BYTES or len(self._finals) >= 2 * MAX_BATCH:
                break
            ending = self.endings.get()
        else:
            return False
        self._ended.update([final[0].lease for final in self._finals])
        self._ended.update([requeue.task.lease for requeue in self._requeues])
        for lease, count in self._ended.items():
            self._held[lease].reported += count
        if len(self._ended) > 1:
            self._drop_superseded()
        self._wake()
        return True

    def _record(self) -> None:
        ended, finals, now = self._ended, self._finals, self._options.now
        spent = [lease for lease, count in ended.items() if lease.unsettled == count]
        with self._pool.connection() as conn:
            if self._requeues:
                returns = dumps([_as_return(requeue) for requeue in self._requeues])
                sql("runtime/worker#requeue").run(conn, returns=returns, now=now)
            refused = sql("runtime/worker#finish").value(
                conn,
                ids=_array([final[0].id for final in finals]),
                leases=_array([final[0].lease.id for final in finals]),
                results=as_list([final[1] for final in finals]),
                errors=as_list([final[2] for final in finals]),
                children=as_list([child for final in finals for child in final[3]]),
                events=as_list([event for final in finals for event in final[0].emitted]),
                spent=_array([lease.id for lease in spent]),
                now=now,
            )
        self.attempts.add(finals, self._requeues, set(refused))
        for lease, count in ended.items():
            lease.unsettled -= count
            self._held[lease].settled += count
        for lease in spent:
            del self._held[lease]
        self._finals, self._requeues, self._ended = [], [], Counter()
        self._wake()

    def _drop_superseded(self) -> None:
        """Effects name their task, so a batch may hold only a task's latest attempt."""
        latest: dict[int, Final] = {}
        for final in self._finals:
            if (rival := latest.setdefault(final[0].id, final)) is not final:
                stale, latest[final[0].id] = sorted((rival, final), key=lambda f: f[0].lease.id)
                self.attempts.note(stale[0], "refused", {})
        self._finals = list(latest.values())


def _as_return(requeue: Requeue) -> dict[str, object]:
    return {
        "id": requeue.task.id,
        "lease": requeue.task.lease.id,
        "used": requeue.used,
        "setback": requeue.is_setback,
        "error": requeue.error,
        "delay_ms": requeue.delay_ms,
    }


def _array(numbers: list[int]) -> str:
    """An array literal, which psycopg takes several times longer to build from a list."""
    return f"{{{str(numbers)[1:-1]}}}"
