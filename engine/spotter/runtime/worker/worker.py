"""The worker's threads, from start to shutdown.

The calling thread routes events and claims tasks. Others record outcomes, keep leases, watch
timeouts, listen and do the chores, and each kind of task has its own for handlers.
"""

import asyncio
import inspect
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic

from spotter.backoff import backoff
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import SpotterError
from spotter.runtime.builtins import Bundle, require_registered
from spotter.runtime.registry import CORE
from spotter.runtime.worker import kinds, logs
from spotter.runtime.worker.chores import Chores
from spotter.runtime.worker.connections import TRANSIENT, Pool, cause
from spotter.runtime.worker.endings import Requeue
from spotter.runtime.worker.held_tasks import HeldTasks
from spotter.runtime.worker.lanes import START, AsyncLane, Lane, ThreadLane
from spotter.runtime.worker.listener import Listener
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.routing import Router
from spotter.runtime.worker.suspects import SuspectRunner
from spotter.runtime.worker.task import Kind

POLL = 1.0
_POLL_WITHOUT_LISTEN = 0.1
_FIRST_LOOK_AGAIN = 0.005
_RECONNECT = 0.25
_PATIENCE_OF_A_DRAIN = 60.0
_LAST_WRITES = 2.0
_HEALTHY_WITHIN = 10.0


class Worker:
    def __init__(self, options: Options, bundles: Sequence[Bundle] = ()) -> None:
        self.options = options
        self.pool = Pool(options.dsn)
        self.held = HeldTasks(options, self.pool, self._wake)
        self.router = Router(options)
        self._bundles = bundles
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._stops = 0
        self._quiet = threading.Event()  # No new work is taken on.
        self._done = threading.Event()
        self._failure: BaseException | None = None
        self._listener = Listener(options.dsn, self._wake, self._quiet)
        self._loops: dict[str, asyncio.AbstractEventLoop] = {}
        self._rewound_at = self._reached_at = float("-inf")

    def stop(self) -> None:
        """Safe in a signal handler. A second call cuts the grace period short."""
        self._stops += 1
        self._wakeups.put(None)

    def is_healthy(self) -> bool:
        return not self._stops and monotonic() - self._reached_at < _HEALTHY_WITHIN

    def run(self) -> None:
        """Work until stopped or, with `drain`, until nothing is due."""
        try:
            with self.pool.connection() as conn:
                self._prepare(conn)
            self._start_threads()
            try:
                self._dispatch()
            finally:
                self._shut_down()
        finally:
            self._close()
        if self._failure:
            raise self._failure

    def _prepare(self, conn: Connection) -> None:
        options = self.options
        schema.require_current(conn)
        if not options.isolated:
            require_registered(conn, self._bundles)
        for bundle in self._bundles:
            if bundle.preflight:
                bundle.preflight(conn)
        self.held.limits = sql("runtime/worker#limits").row(conn)
        system = [task for bundle in self._bundles for task in bundle.tasks]
        declared = sql("runtime/worker#kinds").rows(conn)
        ids = {(row.owner_id, row.identifier): row.id for row in declared}
        for kind in [*kinds.system_kinds(system), *kinds.app_kinds(conn, options)]:
            if (kind_id := ids.get((kind.owner, kind.identifier))) is None:
                raise SpotterError(
                    f"the installed app {kind.owner!r} has no task {kind.identifier!r}: "
                    "run `spotter apps install` on this version"
                )
            # A system task cannot move to another process, so it runs by itself in a second lane.
            for suspect in (False, True) if kind.owner == CORE else (options.isolated,):
                self.held.lanes.append(self._lane(kind, kind_id, suspect))
        app_kinds = [lane.kind_id for lane in self.held.lanes if lane.kind.owner != CORE]
        self._suspects = SuspectRunner(options, [] if options.isolated else app_kinds, self._wake)
        self._chores = Chores(options, system, self.router, self._suspects)
        for task in system:
            if task.at_startup and options.schedules:
                sql("runtime/tasks#enqueue_unless_present").run(conn, task=task.identifier)
        logs.info("worker started", worker=options.name, schedules=options.schedules)

    def _lane(self, kind: Kind, kind_id: int, suspect: bool) -> Lane:
        if not inspect.iscoroutinefunction(kind.handler):
            return ThreadLane(kind, kind_id, self.held.endings.put, suspect)
        if kind.owner not in self._loops:
            loop = self._loops[kind.owner] = asyncio.new_event_loop()
            threading.Thread(target=_run_loop, args=(loop,), name=kind.owner, daemon=True).start()
        lane = AsyncLane(kind, kind_id, self.held.endings.put, suspect)
        lane.loop = self._loops[kind.owner]
        return lane

    def _start_threads(self) -> None:
        beat = min(self.options.lease / 5, POLL)
        self._repeat("settle", self.held.settle, self._done)
        self._repeat("renew", self.held.renew, self._done, beat, first=beat)
        self._repeat("patrol", self.held.patrol, self._done, 0.1)
        first = POLL if self.options.drain else 0
        self._chores_thread = self._repeat("chores", self._do_chores, self._quiet, POLL, first)
        if not self.options.drain:
            self._repeat("listen", self._listener.listen, self._quiet)

    def _repeat(
        self,
        name: str,
        step: Callable[[], bool | None],
        until: threading.Event,
        pause: float = 0,
        first: float = 0,
    ) -> threading.Thread:
        """Run `step` in a thread until it returns False, through any outage of the database."""

        def loop() -> None:
            delay, failing = first, False
            while not until.wait(delay):
                try:
                    if step() is False:
                        return
                    delay, failing = pause, False
                except TRANSIENT as error:
                    if not failing:
                        logs.warning("database trouble; retrying", during=name, error=cause(error))
                    delay, failing = _RECONNECT, True
                except BaseException as error:
                    self._failure = self._failure or error
                    self.stop()
                    return

        thread = threading.Thread(target=loop, name=f"spotter-{name}", daemon=True)
        thread.start()
        return thread

    def _do_chores(self) -> None:
        if not self.options.isolated:
            with self.pool.connection() as conn:
                self._chores.do(conn)

    def _wake(self) -> None:
        if self._wakeups.empty():
            self._wakeups.put(None)

    def _sleep(self, seconds: float) -> bool:
        """True if something woke us."""
        with suppress(Empty):
            self._wakeups.get(timeout=seconds)
            return True
        return False

    def _dispatch(self) -> None:
        idle_looks, failing_since = 0, None
        while not self._stops:
            try:
                with self.pool.connection() as conn:
                    busy = self._step(conn)
                    if not busy and self.options.drain and self._is_drained(conn):
                        return
            except TRANSIENT as error:
                if failing_since is None:
                    logs.warning("database trouble; retrying", during="claim", error=cause(error))
                failing_since = failing_since or monotonic()
                if self.options.drain and monotonic() - failing_since > _PATIENCE_OF_A_DRAIN:
                    raise
                self._sleep(_RECONNECT)
                continue
            self._reached_at, failing_since = monotonic(), None
            longest = POLL if self._listener.listening else _POLL_WITHOUT_LISTEN
            pause = backoff(idle_looks + 1, first=_FIRST_LOOK_AGAIN, most=longest, factor=3)
            idle_looks = 0 if busy or self._sleep(pause) else idle_looks + 1

    def _step(self, conn: Connection) -> bool:
        if monotonic() - self._rewound_at > POLL:  # Cursors pass over late commits.
            self._rewound_at, self.router.cursor = monotonic(), 0
            for lane in self.held.lanes:
                lane.cursor = START
        routed = not self.options.isolated and self.router.route_events(conn)
        return self.held.claim(conn) or routed

    def _is_drained(self, conn: Connection) -> bool:
        if not self.held.is_empty():
            return False
        if not self.options.isolated:
            while self._chores.do(conn) and not self._stops:
                pass
        if self._suspects.children:
            return False
        if self._step(conn):
            self._wake()
            return False
        return True

    def _shut_down(self) -> None:
        self._stops = max(self._stops, 1)
        self._quiet.set()
        self._chores_thread.join(_LAST_WRITES)
        self._suspects.ask_to_stop()
        for lane in self.held.lanes:
            lane.hand_back_waiting()
        deadline = monotonic() + self.options.grace
        while not self.held.is_empty() and self._stops < 2 and monotonic() < deadline:
            for _, task in self.held.running():
                task.stopping.set()
            self._sleep(0.05)
        for lane, task in self.held.running():
            lane.abandon(task, Requeue)
        last_chance = monotonic() + _LAST_WRITES
        while not self.held.is_empty() and monotonic() < last_chance:
            self._sleep(0.05)
        self._suspects.end(last_chance if self._stops > 1 else deadline + _LAST_WRITES)
        logs.info("worker stopped", worker=self.options.name)

    def _close(self) -> None:
        self._quiet.set()
        self._done.set()
        self.held.endings.put(None)
        for lane in self.held.lanes:
            lane.close()
        for loop in self._loops.values():
            loop.call_soon_threadsafe(loop.stop)
        self.pool.close()


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):  # Cancels what is left, and closes the loop.
        loop.run_forever()
