"""The worker's threads, from start to shutdown.

The calling thread only starts and stops the rest, so no wait on the database can delay a shutdown.
One thread routes events and claims tasks. Others record outcomes, keep leases, watch timeouts,
listen and do the chores. Each kind of task has its own for handlers, and so has each courier.
"""

import asyncio
import inspect
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic, sleep

from spotter.backoff import backoff
from spotter.db import schema
from spotter.db.connection import Connection, describe
from spotter.db.templates import sql
from spotter.errors import SpotterError
from spotter.runtime.builtins import Bundle, require_registered
from spotter.runtime.registry import CORE
from spotter.runtime.worker import kinds, logs
from spotter.runtime.worker.chores import Chores
from spotter.runtime.worker.context import Context
from spotter.runtime.worker.courier import Courier
from spotter.runtime.worker.endings import Requeue
from spotter.runtime.worker.held_tasks import HeldTasks
from spotter.runtime.worker.lanes import AsyncLane, Lane, ThreadLane
from spotter.runtime.worker.lease import Kind
from spotter.runtime.worker.listener import Listener
from spotter.runtime.worker.loops import Loops
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.rewinder import Rewinder
from spotter.runtime.worker.routing import Router
from spotter.runtime.worker.suspects import SuspectRunner

POLL = 1.0
_POLL_WITHOUT_LISTEN = 0.1
_FIRST_LOOK_AGAIN = 0.005
_PATIENCE_OF_A_DRAIN = 60.0
# A signal that reaches another thread does not wake the main one, which alone runs its handler.
_SIGNAL_POLL = 0.02
_LAST_CLAIM = 1.0
_LAST_WRITES = 2.0
_HEALTHY_WITHIN = 10.0
_VITAL_LOOPS = ("claim", "settle", "renew", "chores")


class Worker:
    def __init__(self, options: Options, bundles: Sequence[Bundle] = ()) -> None:
        self.options = options
        self.context = Context(options)
        self.held = HeldTasks(self.context, self._wake)
        self.router = Router(options)
        self.bundles = bundles
        self.couriers: list[Courier] = []
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._stops = self._idle_looks = 0
        self._quiet = threading.Event()  # No new work is taken on.
        self._done = threading.Event()
        self._failure: BaseException | None = None
        self._listener = Listener(options.dsn, self._wake, self._quiet)
        self._event_loops: dict[str, asyncio.AbstractEventLoop] = {}
        self._loops = Loops(self.context.troubles, self._give_up)
        self._rewinder = Rewinder(self.context, self.held.lanes, self.router, self._wake)
        self._rewound_at = float("-inf")

    def stop(self) -> None:
        """Safe in a signal handler. A second call cuts the grace period short."""
        self._stops += 1

    def is_healthy(self) -> bool:
        return not self.ailments()

    def ailments(self) -> list[str]:
        """Why this worker is not doing all its work."""
        if self._stops:
            return ["stopping"]
        vital = [*_VITAL_LOOPS, *(name for each in self.couriers for name in each.vital_loops)]
        stalled = [name for name in vital if self._loops.stalled(name) > _HEALTHY_WITHIN]
        return [
            *(f"its {name} loop is stalled" for name in stalled),
            *(
                f"every slot of {lane.kind.owner}:{lane.kind.identifier} is stuck past its timeout"
                for lane in self.held.lanes
                if lane.stuck_for() > _HEALTHY_WITHIN
            ),
            *(ailment for courier in self.couriers for ailment in courier.ailments()),
        ]

    def run(self) -> None:
        """Work until stopped or, with `drain`, until nothing is due."""
        try:
            with self.context.pool.connection() as conn:
                self._prepare(conn)
            takers = self._start_threads()
            try:
                while not self._stops:
                    sleep(_SIGNAL_POLL)
            finally:
                self._shut_down(takers)
        finally:
            self._close()
        if self._failure:
            raise self._failure

    def _prepare(self, conn: Connection) -> None:
        options = self.options
        schema.require_current(conn)  # First, for a database that has none of our functions.
        self.context.require_current(conn)
        if not options.isolated:
            require_registered(conn, self.bundles)
        for bundle in self.bundles:
            if bundle.preflight:
                bundle.preflight(conn)
            for route in bundle.routes(conn) if bundle.routes else ():
                self.couriers.append(Courier(route, self.context, self._wake))
        self.context.limits = sql("runtime/worker#limits").row(conn)
        system = [task for bundle in self.bundles for task in bundle.tasks]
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
        self._chores = Chores(self.context, self.bundles, self.router, self._suspects)
        for task in system:
            if task.at_startup and options.schedules:
                sql("runtime/tasks#enqueue_unless_present").run(conn, task=task.identifier)
        logs.info("worker started", worker=options.name, schedules=options.schedules)

    def _lane(self, kind: Kind, kind_id: int, suspect: bool) -> Lane:
        if not inspect.iscoroutinefunction(kind.handler):
            return ThreadLane(kind, kind_id, self.held.endings.put, suspect)
        if kind.owner not in self._event_loops:
            loop = self._event_loops[kind.owner] = asyncio.new_event_loop()
            threading.Thread(target=_run_loop, args=(loop,), name=kind.owner, daemon=True).start()
        lane = AsyncLane(kind, kind_id, self.held.endings.put, suspect)
        lane.loop = self._event_loops[kind.owner]
        return lane

    def _start_threads(self) -> list[threading.Thread]:
        """Returns those that take on work."""
        options, start, quiet = self.options, self._loops.start, self._quiet
        beat = min(options.lease / 5, POLL)
        start("settle", self.held.settle, self._done)
        start("renew", self.held.renew, self._done, pause=beat, first=beat)
        start("patrol", self.held.patrol, self._done, pause=0.1)
        start("rewind", partial(self._rewinder.look_when_wanted, quiet), quiet)
        if not options.drain:
            start("listen", self._listener.listen, quiet)
        patience = _PATIENCE_OF_A_DRAIN if options.drain else float("inf")
        takers = [start("claim", self._dispatch, quiet, patience=patience)]
        if not options.isolated:
            first = POLL if options.drain else 0
            for name, chore in (("chores", self._chores.do), ("probes", self._chores.probe)):
                takers.append(start(name, partial(self._do, chore), quiet, pause=POLL, first=first))
        for courier in self.couriers:
            takers += courier.start(self._loops, self._done, patience)
        return takers

    def _do(self, chore: Callable[[Connection], object]) -> None:
        with self.context.pool.connection() as conn:
            chore(conn)

    def _give_up(self, error: BaseException) -> None:
        if self._failure is None:
            self._failure = error
            self._stops = max(self._stops, 1)
        elif describe(error) != describe(self._failure):
            self.context.troubles.note("a further error while stopping", describe(error))

    def _wake(self) -> None:
        if self._wakeups.empty():
            self._wakeups.put(None)

    def _sleep(self, seconds: float) -> bool:
        """True if something woke us."""
        with suppress(Empty):
            self._wakeups.get(timeout=seconds)
            return True
        return False

    def _dispatch(self) -> bool:
        with self.context.pool.connection() as conn:
            busy = self._step(conn)
            if not busy and self.options.drain and self._is_drained(conn):
                self._stops = max(self._stops, 1)
                return False
        if not busy:
            self._rewinder.wanted.set()
        longest = POLL if self._listener.listening else _POLL_WITHOUT_LISTEN
        pause = backoff(self._idle_looks + 1, first=_FIRST_LOOK_AGAIN, most=longest, factor=3)
        self._idle_looks = 0 if busy or self._sleep(pause) else self._idle_looks + 1
        return True

    def _step(self, conn: Connection) -> bool:
        self.context.require_current(conn)
        if monotonic() - self._rewound_at > POLL:  # Cursors pass over late commits.
            self._rewound_at, self.router.cursor = monotonic(), 0
            for lane in self.held.lanes:
                lane.cursor = None
        routed = not self.options.isolated and self.router.route_events(conn)
        return not self._stops and (self.held.claim(conn) or routed)

    def _is_drained(self, conn: Connection) -> bool:
        if self._holds_work():
            return False
        if not self.options.isolated:
            while self._chores.do(conn) and not self._stops:
                pass
            self._chores.probe(conn)
        blocked = [lane for lane in self.held.lanes if lane.lingering]
        due = self._rewinder.look(conn)
        if self._suspects.children or any(lane in due for lane in blocked):
            return False
        if self._step(conn):
            self._wake()
            return False
        return all(courier.is_drained() for courier in self.couriers)

    def _holds_work(self) -> bool:
        return not (self.held.is_empty() and all(each.is_empty() for each in self.couriers))

    def _shut_down(self, takers: Sequence[threading.Thread]) -> None:
        self._stops = max(self._stops, 1)
        self._quiet.set()
        self._wake()
        for courier in self.couriers:
            courier.stop()
        grace_ends = monotonic() + self.options.grace
        self._wind_down(monotonic() + _LAST_CLAIM, lambda: any(t.is_alive() for t in takers))
        self._suspects.ask_to_stop()
        self._wind_down(grace_ends, lambda: self._holds_work() and self._stops < 2)
        for lane, task in self.held.running():
            lane.abandon(task, Requeue)
        for courier in self.couriers:
            courier.abandon()
        last_chance = monotonic() + _LAST_WRITES
        self._wind_down(last_chance, self._holds_work)
        self._suspects.end(last_chance if self._stops > 1 else grace_ends + _LAST_WRITES)
        if self._holds_work():
            logs.warning("could not hand back every task; their leases will run out")
        logs.info("worker stopped", worker=self.options.name)

    def _wind_down(self, until: float, unfinished: Callable[[], bool]) -> None:
        while True:
            for lane in self.held.lanes:
                lane.hand_back_waiting()
            for _, task in self.held.running():
                task.stopping.set()
            if not unfinished() or monotonic() > until:
                return
            sleep(0.005)

    def _close(self) -> None:
        self._quiet.set()
        self._done.set()
        self.held.endings.put(None)
        for lane in self.held.lanes:
            lane.close()
        for courier in self.couriers:
            courier.close()
        for loop in self._event_loops.values():
            loop.call_soon_threadsafe(loop.stop)
        self.context.close()


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):  # Cancels what is left, and closes the loop.
        loop.run_forever()
