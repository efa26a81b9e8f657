"""How old the inbox is with the example triggers, and what a trigger adds to the host's write."""

import itertools
import random
import statistics
import subprocess
import threading
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click

from benchmarks.platform import build, server, settle, size_options, timed
from spotter import Spotter
from spotter.db.connection import Connection, connect, deadline
from testbed.processes import Cli, eventually

_TRIGGERS = Path(__file__).parents[1] / "examples/live-inbox.sql"
_VISIT = "UPDATE spotter_source.clients SET last_seen_at = now() WHERE studio_id = %s AND id = %s"
_MEAL = """INSERT INTO spotter_source.meal_logs (studio_id, client_id, id, calories, consumed_at)
    VALUES (%s, %s, gen_random_uuid(), 600, now())"""
_VIDEO = """INSERT INTO spotter_source.technique_videos (studio_id, client_id, id, url)
    VALUES (%s, %s, %s, '')"""
_NOTE_MANY = """SELECT spotter.client_changed(studio_id, id) FROM (
    SELECT studio_id, id FROM spotter_source.clients, generate_series(1, 9) AS n
    WHERE studio_id = 'demo1' ORDER BY n LIMIT 5000) AS calls"""
_AS_AWAITED = """SELECT studio_id, auto_key, status
    FROM unnest(%s::text[], %s::text[], %s::text[]) AS awaited (studio_id, auto_key, status)
    WHERE status = (
        SELECT item.status FROM spotter.inbox AS item
        WHERE (item.studio_id, item.auto_key) = (awaited.studio_id, awaited.auto_key))"""

Awaited = dict[tuple[str, str, str], float]
"""When each write committed, by the studio, key and status that it should lead to."""


@click.command(help=__doc__)
@size_options
@click.option("--rate", default=200, show_default=True, help="The host's writes a second.")
@click.option("--seconds", default=30, show_default=True)
def main(rate: int, seconds: int, **size: int) -> None:
    with server() as dsn, connect(dsn) as conn, deadline(conn, None):
        build(conn, **size, days=7, now=datetime.now(UTC), analyse=False)
        settle(conn)
        Spotter().sweep(dsn)
        settle(conn)
        conn.execute(_TRIGGERS.read_text())
        trainees = conn.execute(
            "SELECT studio_id, id FROM spotter_source.clients WHERE deleted_at IS NULL"
        ).fetchall()
        random.Random(size["seed"]).shuffle(trainees)
        _measure_the_trigger(dsn, trainees)
        cli = Cli(dsn)
        try:
            cli.start("run", stderr=subprocess.DEVNULL)
            swept = (
                "SELECT FROM spotter.tasks WHERE task_identifier = 'sweep' AND result ? 'raised'"
            )
            eventually(lambda: conn.execute(swept).rowcount and _no_notes(conn), 120)
            _measure_the_delay(conn, dsn, trainees, rate, seconds)
            _measure_a_burst(conn)
        finally:
            cli.kill_children()


def _measure_the_trigger(dsn: str, trainees: list[tuple[str, str]]) -> None:
    """Two connections take turns at one table. On one of them, triggers do not fire."""
    with connect(dsn) as plain, connect(dsn) as triggered:
        plain.execute("SET session_replication_role = replica")
        turns = zip(itertools.cycle((plain, triggered)), trainees[:6000])
        times = [timed(partial(conn.execute, _MEAL, trainee)) for conn, trainee in turns]
    without, with_it = (1000 * statistics.median(times[first::2]) for first in (0, 1))
    print(
        f"insert and commit: {without:.3f} ms, and {with_it:.3f} ms with the trigger, "
        f"{with_it / without - 1:.0%} more"
    )


def _measure_the_delay(
    conn: Connection, dsn: str, trainees: list[tuple[str, str]], rate: int, seconds: int
) -> None:
    lapsed = conn.execute(
        """SELECT studio_id, client_id, auto_key FROM spotter.inbox
        WHERE type = 'INACTIVE' AND status = 'OPEN' ORDER BY md5(auto_key)"""
    ).fetchall()
    sampled = {(studio, client) for studio, client, _ in lapsed}
    others = itertools.cycle([each for each in trainees if each not in sampled])
    awaited: Awaited = {}

    def write() -> None:
        """Of each twenty, one ends a lapse and one sends a video. The rest are visits and meals."""
        with connect(dsn) as host:
            for n in range(rate * seconds):
                time.sleep(max(started + n / rate - time.monotonic(), 0))
                if n % 20 == 0:
                    studio, client, key = lapsed.pop()
                    host.execute(_VISIT, [studio, client])
                    awaited[studio, key, "DONE"] = time.monotonic()
                elif n % 20 == 10:
                    host.execute(_VIDEO, [*(trainee := next(others)), f"new{n}"])
                    awaited[trainee[0], f"TECHNIQUE_VIDEO:new{n}", "OPEN"] = time.monotonic()
                else:
                    host.execute(_MEAL if n % 2 else _VISIT, next(others))

    started, delays = time.monotonic(), []
    (writer := threading.Thread(target=write)).start()
    while writer.is_alive() or awaited:
        time.sleep(0.02)
        keys = [*awaited]
        for found in conn.execute(_AS_AWAITED, [[key[n] for key in keys] for n in range(3)]):
            delays.append(time.monotonic() - awaited.pop(found))
        if time.monotonic() > started + seconds + 60:
            raise click.ClickException(f"{len(awaited)} items never followed their write")
    print(
        f"at {rate} writes a second, {len(delays)} items followed their commit in "
        f"{statistics.median(delays):.2f} s at the median, "
        f"{statistics.quantiles(delays, n=100)[98]:.2f} s at the 99th percentile"
    )


def _measure_a_burst(conn: Connection) -> None:
    calls = conn.execute(_NOTE_MANY).rowcount
    seconds = timed(lambda: eventually(lambda: _no_notes(conn)))
    print(f"{calls:,} calls of client_changed for one studio were done in {seconds:.2f} s")


def _no_notes(conn: Connection) -> bool:
    return not conn.execute("SELECT FROM spotter_private.notes LIMIT 1").rowcount


if __name__ == "__main__":
    main()
