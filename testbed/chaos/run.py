"""One run, from an empty server to the audit."""

import random
import signal
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from spotter import Spotter
from spotter.db.connection import Connection, connect
from testbed.chaos import audit, platform
from testbed.chaos.host import Host
from testbed.chaos.receiver import Receiver
from testbed.chaos.services import Services
from testbed.processes import eventually
from testbed.server import Server

_SECONDS_TO_SETTLE = 60


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    trainees: int = 300
    kills: int = 100
    terminations: int = 100
    restarts: int = 10
    seconds: float = 150
    """The faults are spread over this time, and run late only to wait for a live victim."""


@dataclass
class Report:
    counts: dict[str, int]
    problems: list[str]


def run(plan: Plan, logs: Path) -> Report:
    with Server(durable=True) as server, Receiver(refuse_every=25).listening() as receiver:
        dsn = server.conninfo()
        with connect(dsn) as conn:
            platform.build(conn, trainees=plan.trainees, seed=plan.seed)
        host = Host(dsn, plan.seed)
        with closing(Services(dsn, logs, receiver.environment)) as services:
            with host.streaming():
                eventually(services.at_work)
                _inflict(plan, server, services)
            with connect(dsn) as conn:
                problems = settle(conn, services.supervise)
                audit.ask_the_model(conn, dsn)
                problems += audit.problems(conn, host.acknowledged, receiver.accepted)
                counts = audit.counts(conn) | {"deliveries": len(receiver.accepted)}
            return Report(counts, problems + services.problems())


def settle(conn: Connection, supervise: Callable[[], object] = lambda: None) -> list[str]:
    """Let the workers finish, with one more sweep for the changes that nobody announced."""
    Spotter.enqueue(conn, "core", "sweep")
    deadline = time.monotonic() + _SECONDS_TO_SETTLE
    while waiting := audit.unfinished(conn):
        if time.monotonic() > deadline:
            return [f"still unfinished after {_SECONDS_TO_SETTLE} s: {waiting}"]
        supervise()
        time.sleep(0.2)
    return []


def _inflict(plan: Plan, server: Server, services: Services) -> None:
    dice = random.Random(plan.seed)
    faults = [
        *[partial(services.kill_one, dice)] * plan.kills,
        *[partial(_terminate_a_connection, server, dice)] * plan.terminations,
        *[partial(_crash, server)] * plan.restarts,
    ]
    dice.shuffle(faults)
    began = time.monotonic()
    for moment, fault in zip(sorted(dice.random() for _ in faults), faults, strict=True):
        time.sleep(max(began + moment * plan.seconds - time.monotonic(), 0))
        services.supervise()
        fault()


def _terminate_a_connection(server: Server, dice: random.Random) -> None:
    """Three times in four, one that is in the middle of a statement or a transaction."""
    query = """
        SELECT pg_terminate_backend(pid) FROM (
            SELECT pid FROM pg_stat_activity
            WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
                AND (state <> 'idle' OR %s)
            ORDER BY md5(pid || %s) LIMIT 1
        ) AS victim"""
    values = [dice.random() < 0.25, str(dice.random())]
    with connect(server.conninfo()) as conn:
        eventually(lambda: conn.execute(query, values).fetchone() == (True,))


def _crash(server: Server) -> None:
    """An immediate shutdown: no checkpoint, so the next start recovers from the log."""
    server.child_process.send_signal(signal.SIGQUIT)
    server.child_process.wait()
    server.start()
