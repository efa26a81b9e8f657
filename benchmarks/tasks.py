"""The runtime's speed: `bin/bench tasks [PART...]`, on a server of its own with fsync on.

Spotter's worker is always the real command, `spotter worker --app DIR`, on default settings.
"""

import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import psycopg
from psycopg.conninfo import make_conninfo

from benchmarks import tasks_peers as peers
from benchmarks.tasks_peers import CHUNK, SINGLES, Rates
from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import Connection, connect
from spotter.db.embedded import EmbeddedServer

HANDLERS = {
    "noop": "def handle(task): pass",
    "noop_async": "async def handle(task): pass",
    "echo": "def handle(task): return {'n': task.data['n'] + 1}",
    "clock": "import time\ndef handle(task): return time.time()",
}
TRIGGERS = [
    {"kind": "event", "eventIdentifier": "tick", "taskIdentifier": "clock"},
    {
        "kind": "event",
        "eventIdentifier": "weighed",
        "taskIdentifier": "noop",
        "condition": "event.data.n % 2 === 0 && event.data.unit.startsWith('k')",
        "dataTemplate": {"n": "{{ event.data.n }}", "text": "in {{ event.data.unit }}"},
    },
]
DRAINED = """
    SELECT count(*) FILTER (WHERE status = 'succeeded'), max(finished_at) - min(started_at)
    FROM spotter.tasks WHERE owner_id = 'bench'
"""
UNFINISHED = """
    SELECT EXISTS (SELECT FROM spotter.events WHERE handled_at IS NULL)
        OR EXISTS (SELECT FROM spotter_private.queue)
"""
STARTS: dict[str, Callable[[Connection], Any]] = {
    "emit": lambda conn: Spotter.emit(conn, "bench", "tick"),
    "enqueue": lambda conn: Spotter.enqueue(conn, "bench", "clock"),
}


class Bench:
    def __init__(self, server: str, app: Path, count: int, rounds: int) -> None:
        self.server, self.app, self.count, self.rounds = server, app, count, rounds

    def drain(self) -> None:
        """No-op tasks beside the peers. Each figure is the median of interleaved rounds."""
        count = self.count
        contenders: dict[str, Callable[[str], Rates]] = {
            "Spotter": lambda dsn: self._run_spotter(dsn, count, "noop"),
            "Spotter, async handler": lambda dsn: self._run_spotter(dsn, count, "noop_async"),
            "Spotter, data and result": lambda dsn: self._run_spotter(dsn, count, "echo"),
        }
        for driver, batch in self._best_pgqueuer():
            contenders[f"PgQueuer, {driver}, batch {batch}"] = lambda dsn, d=driver, b=batch: (
                peers.run_pgqueuer(dsn, count, d, b)
            )
        contenders["Procrastinate, concurrency 10"] = lambda dsn: peers.run_procrastinate(
            dsn, count // 50, 10
        )
        runs: dict[str, list[Rates]] = {name: [] for name in contenders}
        for _, (name, run) in itertools.product(range(self.rounds), contenders.items()):
            with self._database() as dsn:
                runs[name].append(run(dsn))
        medians = {
            name: [*map(statistics.median, zip(*rates, strict=True))]
            for name, rates in runs.items()
        }
        best = max(rates[2] for name, rates in medians.items() if name.startswith("PgQueuer"))
        print(
            f"{'per second':<36}{'bulk enqueue':>14}{'one by one':>12}{'drained':>10}{'ratio':>7}"
        )
        for name, (bulk, single, drained) in medians.items():
            print(
                f"{name:<36}{bulk:>14,.0f}{single:>12,.0f}{drained:>10,.0f}{drained / best:>7.2f}"
            )

    def million(self) -> None:
        """The drain rate over each fifth of a million tasks, then commands on what is left."""
        with self._database() as dsn:
            *_, rate = self._run_spotter(dsn, 1_000_000, "noop")
            with connect(dsn) as conn:
                fifths = conn.execute("""
                    SELECT count(*) / date_part('epoch', max(finished_at) - min(finished_at))
                    FROM (
                        SELECT finished_at, ntile(5) OVER (ORDER BY finished_at) AS fifth
                        FROM spotter.tasks
                    ) AS task GROUP BY fifth ORDER BY fifth
                """).fetchall()
            by_fifth = ", ".join(f"{each:,.0f}" for (each,) in fifths)
            print(f"a million tasks: {rate:,.0f} a second; by fifths {by_fifth}")
            self._time_commands(dsn)

    def commands(self) -> None:
        """Each command's wall time, process start included, on a thousand tasks."""
        with self._database() as dsn:
            self._run_spotter(dsn, 500, "noop")
            self._time_commands(dsn)

    def events(self) -> None:
        """Events through a condition that half of them pass, and a template, to finished tasks."""
        with self._database() as dsn, self._installed(dsn) as conn:
            began = time.perf_counter()
            conn.execute(
                """
                SELECT count(spotter.emit('bench', 'weighed', data))
                FROM generate_series(1, %s) AS n, jsonb_build_object('n', n, 'unit', 'kg') AS data
                """,
                [self.count],
            )
            emitted = self.count / (time.perf_counter() - began)
            self._work_until_drained(dsn)
            since_first_event = DRAINED.replace(
                "min(started_at)", "(SELECT min(handled_at) FROM spotter.events)"
            )
            tasks = peers.drain_rate(dsn, self.count // 2, since_first_event)
        print(f"events: {emitted:,.0f} emitted a second in one SELECT")
        print(f"events: {2 * tasks:,.0f} handled a second, with their {tasks:,.0f} tasks")

    def chains(self) -> None:
        """Chains of three tasks, each link with a condition and a template."""
        link = {
            "taskIdentifier": "echo",
            "condition": "task.success",
            "dataTemplate": {"n": "{{ task.result.n }}"},
        }
        roots = self.count // 3
        with self._database() as dsn, self._installed(dsn) as conn:
            data = [{"n": n} for n in range(roots)]
            Spotter.enqueue_many(
                conn, "bench", "echo", data, on_complete=[{**link, "onComplete": [link]}]
            )
            self._work_until_drained(dsn)
            print(f"chains: {peers.drain_rate(dsn, 3 * roots, DRAINED):,.0f} tasks a second")

    def latency(self) -> None:
        """From just before the commit to the handler's first line, on an idle worker."""
        with self._database() as dsn, self._installed(dsn) as conn, self._working(dsn):
            for name, start in STARTS.items():
                delays = _delays(conn, start)
                median, worst = statistics.median(delays), max(delays)
                print(f"{name} to start: median {median:.1f} ms, worst of 40 {worst:.1f} ms")

    def snapshot(self) -> None:
        """The same delay, before and after 300,000 events and tasks under an open snapshot."""
        with (
            self._database() as dsn,
            self._installed(dsn) as conn,
            self._working(dsn),
            psycopg.connect(dsn) as forgotten,
        ):
            usual = {name: statistics.median(_delays(conn, each)) for name, each in STARTS.items()}
            forgotten.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            forgotten.execute("SELECT")
            conn.execute("SELECT spotter.emit('bench', 'tick') FROM generate_series(1, 300000)")
            while conn.execute(UNFINISHED).fetchone() == (True,):
                time.sleep(0.5)
            for name, start in STARTS.items():
                delays = _delays(conn, start)
                median = statistics.median(delays)
                print(
                    f"{name} to start under an open snapshot: median {median:.1f} ms, "
                    f"{median / usual[name]:.1f}x the usual {usual[name]:.1f} ms; "
                    f"worst of 40 {max(delays):.1f} ms"
                )

    def _best_pgqueuer(self) -> list[tuple[str, int]]:
        """Its two quickest settings, by a short trial of each."""
        trials = {}
        for setting in [
            *itertools.product(("asyncpg", "asyncpg pool"), (100, 300, 1000, 3000)),
            ("psycopg", 300),
        ]:
            with self._database() as dsn:
                trials[setting] = peers.run_pgqueuer(dsn, self.count // 4, *setting)[2]
            print("trial: PgQueuer, {}, batch {}: {:,.0f}".format(*setting, trials[setting]))
        return sorted(trials, key=trials.__getitem__)[-2:]

    def _run_spotter(self, dsn: str, count: int, task: str) -> Rates:
        with self._installed(dsn) as conn:
            began = time.perf_counter()
            for start in range(0, count, CHUNK):
                data = [{"n": n} for n in range(start, min(start + CHUNK, count))]
                Spotter.enqueue_many(conn, "bench", task, data)
            between = time.perf_counter()
            for n in range(SINGLES):
                Spotter.enqueue(conn, "bench", task, {"n": n})
            ended = time.perf_counter()
        self._work_until_drained(dsn)
        drained = peers.drain_rate(dsn, count + SINGLES, DRAINED)
        return count / (between - began), SINGLES / (ended - between), drained

    def _time_commands(self, dsn: str) -> None:
        for line in (
            "tasks list",
            "tasks list --status failed",
            "tasks list --task clock",
            "tasks show 1",
            "tasks enqueue bench noop",
            "events emit bench tick",
            "events list",
            "triggers list",
            "apps list",
            f"apps validate {self.app}",
            f"apps install {self.app}",
            f"worker --drain --app {self.app}",
        ):
            times = []
            for _ in range(3):
                began = time.perf_counter()
                command = [sys.executable, "-m", "spotter", "--dsn", dsn, *line.split()]
                subprocess.run(command, check=True, capture_output=True)
                times.append((time.perf_counter() - began) * 1000)
            print(f"  {line.replace(str(self.app), 'DIR'):<30}{statistics.median(times):>6.0f} ms")

    def _worker(self, dsn: str) -> list[Any]:
        return [sys.executable, "-m", "spotter", "worker", "--dsn", dsn, "--app", self.app]

    @contextmanager
    def _working(self, dsn: str) -> Iterator[None]:
        with subprocess.Popen(self._worker(dsn), stderr=subprocess.DEVNULL) as worker:
            try:
                time.sleep(2)
                yield
            finally:
                worker.terminate()

    def _work_until_drained(self, dsn: str) -> None:
        peers.settle(dsn)
        subprocess.run([*self._worker(dsn), "--drain"], check=True, stderr=subprocess.DEVNULL)

    @contextmanager
    def _database(self) -> Iterator[str]:
        with connect(self.server) as admin:
            admin.execute("CREATE DATABASE bench")
            try:
                yield make_conninfo(self.server, dbname="bench")
            finally:
                admin.execute("DROP DATABASE bench WITH (FORCE)")

    @contextmanager
    def _installed(self, dsn: str) -> Iterator[Connection]:
        with connect(dsn) as conn:
            migrate(conn)
            Spotter.install_app(conn, self.app)
            yield conn


def _delays(conn: Connection, start: Callable[[Connection], Any]) -> list[float]:
    """Milliseconds from just before each of 40 commits to its handler's first line."""
    pauses, delays = random.Random(1), []
    for _ in range(40):
        with conn.transaction():
            start(conn)
            committing = time.time()
        time.sleep(pauses.uniform(0.1, 0.2))
        while (started := Spotter.list_tasks(conn, limit=1)[0]["result"] or 0) < committing:
            time.sleep(0.1)
        delays.append((started - committing) * 1000)
    return delays


def write_app(folder: Path) -> Path:
    (folder / "workers").mkdir(parents=True)
    about = {"label": "Benchmark", "description": "Does next to nothing"}
    for name, code in HANDLERS.items():
        (folder / f"workers/{name}.py").write_text(code)
    manifest = {
        "slug": "bench",
        **about,
        "runtimeWorkers": {name: {"entrypoint": f"{name}.py", **about} for name in HANDLERS},
        "tasks": [
            {"identifier": name, "handler": {"type": "runtime", "identifier": name}, **about}
            for name in HANDLERS
        ],
        "triggers": TRIGGERS,
    }
    (folder / "config.json").write_text(json.dumps(manifest))
    return folder


PARTS = ("drain", "events", "chains", "latency", "snapshot", "commands", "million")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--tasks", "count", default=100_000, show_default=True)
@click.option("--rounds", default=3, show_default=True)
def main(parts: tuple[str, ...], count: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # The server may run as another user.
        with EmbeddedServer(Path(scratch, "postgres")).running() as server:
            bench = Bench(server, write_app(Path(scratch, "app")), count, rounds)
            for part in parts or PARTS:
                getattr(bench, part)()


if __name__ == "__main__":
    main()
