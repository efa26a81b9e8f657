"""The tasks that this worker holds: claiming them, keeping their leases, recording their end."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import repeat
from queue import SimpleQueue
from time import monotonic
from typing import Any

import psycopg

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.payloads import BATCH_BYTES, dumps
from spotter.runtime.reactions import as_list
from spotter.runtime.registry import CORE
from spotter.runtime.worker import logs
from spotter.runtime.worker.connections import Pool
from spotter.runtime.worker.endings import Ending, Final, Requeue
from spotter.runtime.worker.lanes import MAX_BATCH, START, Lane
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.task import Lease, SystemTaskRun, Task


class HeldTasks:
    """`claim`, `settle` and `renew` are each called from one thread."""

    def __init__(self, options: Options, pool: Pool, wake: Callable[[], None]) -> None:
        self.lanes: list[Lane] = []
        self.endings: SimpleQueue[Ending | None] = SimpleQueue()
        self.totals: Counter[tuple[str, str, str]] = Counter()
        """Attempts ended, by app, task and outcome."""
        self.limits: Any = None
        self._options = options
        self._pool = pool
        self._wake = wake
        self._lease_time = timedelta(seconds=options.lease)
        self._held: dict[Lease, Lane] = {}
        self._renewed_at = monotonic()
        self._finals: list[Final] = []
        self._requeues: list[Requeue] = []
        self._ended: Counter[Lease] = Counter()

    def is_empty(self) -> bool:
        return not self._held

    def running(self) -> list[tuple[Lane, Task]]:
        return [(lane, task) for lane in self.lanes for task in lane.running.copy()]

    def claim(self, conn: Connection) -> bool:
        """Fill the lanes. False if that found nothing, having looked from the head of the queue."""
        if self._options.isolated:
            return self.is_empty() and any(self._claim(conn, [lane]) for lane in self.lanes)
        return self._claim(conn, self.lanes)

    def settle(self) -> bool:
        """Wait for outcomes and record them. After a failure, the next call repeats the batch."""
        if not self._ended and not self._gather():
            return False
        ended, finals, now = self._ended, self._finals, self._options.now
        spent = [lease for lease, count in ended.items() if lease.unsettled == count]
        with self._pool.connection() as conn:
            if self._requeues:
                returns = dumps([_as_return(*requeue) for requeue in self._requeues])
                sql("runtime/worker#requeue").run(conn, returns=returns, now=now)
            refused = sql("runtime/worker#finish").value(
                conn,
                ids=_array([final[0].id for final in finals]),
                leases=_array([final[0].lease.id for final in finals]),
                results=as_list([final[1] for final in finals]),
                errors=as_list([final[2] for final in finals]),
                children=as_list([child for final in finals for child in final[3] or ()]),
                events=as_list([event for final in finals for event in final[0].emitted]),
                spent=_array([lease.id for lease in spent]),
                now=now,
            )
        self._account(set(refused))
        for lease, count in ended.items():
            lease.unsettled -= count
            self._held[lease].settled += count
        for lease in spent:
            del self._held[lease]
        self._finals, self._requeues, self._ended = [], [], Counter()
        self._wake()
        return True

    def renew(self) -> None:
        """The heartbeat. It also stops the running tasks that are no longer ours."""
        running, began = self.running(), monotonic()
        if leases := [lease.id for lease in self._held.copy()]:
            with self._pool.connection() as conn:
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
            lane.patrol()
        if monotonic() - self._renewed_at > self._options.lease:
            for _, task in self.running():  # Cut off for so long that another worker may have them.
                task.stopping.set()

    def _claim(self, conn: Connection, lanes: Sequence[Lane]) -> bool:
        asked = [(lane, lane.cursor, room) for lane in lanes if (room := lane.room()) > 0]
        if not asked:
            return False
        wishes = [
            {
                "kind": lane.kind_id,
                "suspect": lane.suspect,
                "most": room,
                "after_at": at,
                "after_id": id,
            }
            for lane, (at, id), room in asked
        ]
        options = self._options
        values = (dumps(wishes), options.name, self._lease_time, options.now)
        cursor = psycopg.RawCursor(conn, row_factory=psycopg.rows.tuple_row)
        # Binary results spare both sides the quoting of arrays of JSON.
        claim = sql("runtime/worker#claim").text.encode()
        batches = cursor.execute(claim, values, binary=True).fetchall()
        for lane, _, _ in asked:
            lane.cursor = START
        for number, lease_id, last_at, last_id, *columns in batches:
            lane, _, room = asked[number]
            count = len(columns[0])
            lease = Lease(lease_id, lane.kind, options, self.limits, self._pool, count)
            self._held[lease] = lane
            if count == room:
                lane.cursor = (last_at, last_id)
            make = SystemTaskRun if lane.kind.owner == CORE else Task
            lane.add(map(make, repeat(lease), *columns), count)
        return bool(batches) or any(position != START for _, position, _ in asked)

    def _gather(self) -> bool:
        size, ending = 0, self.endings.get()
        while ending is not None:
            if isinstance(ending, Requeue):
                self._requeues.append(ending)
            else:
                self._finals.append(ending)
                task, result, error, children = ending
                size += len(result) + len(error)
                if children or task.emitted:
                    size += sum(map(len, children or ())) + sum(map(len, task.emitted))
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

    def _drop_superseded(self) -> None:
        """Effects name their task, so a batch may hold only a task's latest attempt."""
        latest: dict[int, Final] = {}
        for final in self._finals:
            if (rival := latest.setdefault(final[0].id, final)) is not final:
                stale, latest[final[0].id] = sorted((rival, final), key=lambda f: f[0].lease.id)
                self._note(stale[0], "refused", {})
        self._finals = list(latest.values())

    def _account(self, refused: set[int]) -> None:
        successes = Counter(
            [
                task.lease.kind
                for task, _, error, _ in self._finals
                if error == "null" and task.id not in refused
            ]
        )
        for kind, count in successes.items():
            self.totals[kind.owner, kind.identifier, "succeeded"] += count
            logs.info("tasks succeeded", app=kind.owner, task=kind.identifier, count=count)
        if successes.total() < len(self._finals):
            for task, _, error, _ in self._finals:
                if task.id in refused:
                    self._note(task, "refused", {})
                elif error != "null":
                    self._note(task, "failed", json.loads(error))
        for requeue in self._requeues:
            if requeue.error:
                self._note(requeue.task, "requeued", requeue.error)

    def _note(self, task: Task, outcome: str, error: dict[str, str]) -> None:
        kind = task.lease.kind
        self.totals[kind.owner, kind.identifier, outcome] += 1
        logs.warning(
            "outcome refused: the task is no longer held"
            if outcome == "refused"
            else f"task {outcome}",
            app=kind.owner,
            task=kind.identifier,
            id=task.id,
            attempt=task.attempt,
            code=error.get("code"),
            error=error.get("message"),
        )


def _as_return(task: Task, used: bool, error: Any, delay: float | None) -> dict[str, object]:
    return {"id": task.id, "lease": task.lease.id, "used": used, "error": error, "delay_ms": delay}


def _array(numbers: list[int]) -> str:
    """An array literal, which psycopg takes several times longer to build from a list."""
    return f"{{{str(numbers)[1:-1]}}}"
