"""Messages a second to each kind of sender, and a reply's wait behind a backlog."""

import asyncio
import itertools
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from benchmarks.delivery_senders import REPLY, Counts
from benchmarks.platform import NOW, configure, server, settle
from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import Connection, connect

SLOW = 0.1
# Each is a name in delivery_senders.py, or a webhook's seconds for an answer.
SENDERS: dict[str, str | float] = {
    "function, instant": "instant",
    "function, 100 ms": "slow",
    "async, instant": "instant_async",
    "async, 100 ms": "slow_async",
    "webhook, instant": 0,
    "webhook, 100 ms": SLOW,
}
_LONGEST_WAIT = 5

# Two in five have lapsed, which is too few for a surge.
_PLATFORM = [
    """INSERT INTO spotter_source.studios (id, name, timezone)
    SELECT 's' || n, 'Studio', 'UTC' FROM generate_series(0, %(studios)s - 1) AS n""",
    """INSERT INTO spotter_source.clients (studio_id, id, first_name, created_at, last_seen_at)
    SELECT 's' || n %% %(studios)s, 'c' || n, 'Trainee', %(now)s - interval '1 year',
        %(now)s - CASE WHEN n < %(backlog)s THEN interval '7.5 days' ELSE '0' END
    FROM generate_series(0, %(backlog)s * 5 / 2) AS n""",
    """INSERT INTO spotter_source.form_templates (studio_id, id, name, type)
    VALUES ('s0', 'check-in', 'Check-in', 'CHECK_IN')""",
]
_STALE_PLANS = """INSERT INTO spotter_source.programs (studio_id, id, client_id, type, updated_at)
    SELECT studio_id, id, id, 'TRAINING', %(now)s - interval '1 year' FROM spotter_source.clients
    WHERE last_seen_at < %(now)s"""
_SETTINGS = {"TRAINING_PLAN_STALE": {"messageOldLapses": True}}
_RESPONSE = """INSERT INTO spotter_source.form_responses
    (studio_id, id, client_id, form_template_id) VALUES ('s0', %s, 'c0', 'check-in')"""
_serial = itertools.count()


@click.command(help=__doc__)
@click.option("--backlog", default=60_000, show_default=True)
@click.option("--studios", default=200, show_default=True)
@click.option("--seconds", default=4.0, show_default=True, help="For each rate.")
@click.option("--replies", default=5, show_default=True, help="Timed before each rate.")
@click.option("--workers", multiple=True, default=(1, 2), show_default=True)
@click.option("--two-types", is_flag=True, help="Two messages each, the less urgent written first.")
@click.option("--only", default="", help="A pattern for the senders' names.")
def main(
    backlog: int,
    studios: int,
    seconds: float,
    replies: int,
    workers: list[int],
    two_types: bool,
    only: str,
) -> None:
    with server() as dsn, connect(dsn) as conn:
        migrate(conn)
        for statement in _PLATFORM:
            conn.execute(statement, {"studios": studios, "backlog": backlog, "now": NOW})
        bodies = {"INACTIVE": "We miss you, {first name}", "FORM_FILLED": REPLY}
        if two_types:
            bodies["TRAINING_PLAN_STALE"] = "Time for a new plan"
            conn.execute(_STALE_PLANS, {"now": NOW})
        configure(
            conn,
            [
                {"type": k, "notify": True, "notifyBody": v, **_SETTINGS.get(k, {})}
                for k, v in bodies.items()
            ],
        )
        conn.execute("SELECT set_config('spotter.now', %s, FALSE)", [NOW.isoformat()])
        print(f"{'sender':18} workers  a second   reply: median  longest   behind at least")
        for name, count in itertools.product(SENDERS, workers):
            if re.search(only, name):
                if _pending(conn) < backlog * 0.9:
                    _refill(conn, dsn)
                with _working(dsn, SENDERS[name], count) as counts:
                    waits = [_time_a_reply(conn, counts) for _ in range(replies)] or [0]
                    behind = _pending(conn)
                    rate = _rate(counts, seconds)
                if not _pending(conn):
                    raise click.ClickException("the backlog ran out; give a larger one")
                print(
                    f"{name:18} {count:7} {rate:9,.0f} {statistics.median(waits):13.2f} s"
                    f" {max(waits):6.2f} s {behind:17,}",
                    flush=True,
                )


def _pending(conn: Connection) -> int:
    return conn.execute("SELECT FROM spotter.messages WHERE status = 'pending'").rowcount


def _refill(conn: Connection, dsn: str) -> None:
    """The statistics are left as a morning's sweep leaves them: knowing nothing of the backlog."""
    conn.execute("TRUNCATE spotter_private.items, spotter_private.outbox")
    settle(conn)
    for type in ("TRAINING_PLAN_STALE", "INACTIVE"):
        Spotter().sweep(dsn, now=NOW, types=[type])


def _rate(counts: Counts, seconds: float) -> float:
    before, began = counts.of("sent"), time.perf_counter()
    time.sleep(seconds)
    return (counts.of("sent") - before) / (time.perf_counter() - began)


def _time_a_reply(conn: Connection, counts: Counts) -> float:
    """From the host's call of the SQL function until the sender has the reply."""
    before, began, response = counts.of("replies"), time.perf_counter(), f"r{next(_serial)}"
    with conn.transaction():
        conn.execute(_RESPONSE, [response])
        conn.execute("SELECT spotter.form_filled('s0', %s)", [response])
    while counts.of("replies") == before:
        if time.perf_counter() - began > _LONGEST_WAIT:
            return float("inf")
        time.sleep(0.005)
    return time.perf_counter() - began


@contextmanager
def _working(dsn: str, sender: str | float, workers: int) -> Iterator[Counts]:
    with (
        tempfile.TemporaryDirectory() as folder,
        _receiver(counts := Counts(folder), sender) as url,
    ):
        environment = os.environ | {"SPOTTER_DSN": dsn, "BENCHMARK_COUNTS": folder}
        if isinstance(sender, str):
            environment["SPOTTER_SENDER"] = f"benchmarks.delivery_senders:{sender}"
        else:
            environment |= {"SPOTTER_PUSH_URL": url, "SPOTTER_PUSH_SECRET": "YmVuY2htYXJr"}
            environment["no_proxy"] = "127.0.0.1"
        command = [sys.executable, "-m", "spotter", "worker", "--now", NOW.isoformat()]
        with (log := Path(folder, "log")).open("w") as file:
            running = [
                subprocess.Popen([*command, "--grace-seconds", "1"], env=environment, stderr=file)
                for _ in range(workers)
            ]
        try:
            while log.read_text().count("worker started") < workers or not counts.of("sent"):
                if any(worker.poll() is not None for worker in running):
                    raise click.ClickException(log.read_text())
                time.sleep(0.02)
            yield counts
        finally:
            for worker in running:
                worker.terminate()
            for worker in running:
                worker.wait()
        print(*(line for line in log.open() if '"info"' not in line), sep="", end="")


@contextmanager
def _receiver(counts: Counts, delay: str | float) -> Iterator[str]:
    """As light as a receiver can be, since it shares the workers' cores."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                [length] = re.findall(rb"(?i)content-length: (\d+)", head)
                counts.note((await reader.readexactly(int(length))).decode())
                await asyncio.sleep(float(delay))
                writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        except (EOFError, ConnectionError, asyncio.CancelledError):
            writer.close()

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        listener = runner.run(asyncio.start_server(serve, "127.0.0.1", backlog=256))
        (thread := threading.Thread(target=loop.run_forever)).start()
        try:
            yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/"
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            listener.close()


if __name__ == "__main__":
    main()
