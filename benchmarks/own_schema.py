"""The sweep and `spotter why` on the two example schemas, beside the shipped tables.

All three hold the same platform, in one database. The examples get their own indexes and those
that `spotter doctor` prints, and no others. Every schema must end with the same inbox.
"""

import statistics
import subprocess
import sys
from collections import defaultdict
from datetime import timedelta
from functools import partial

import click

from benchmarks import platform
from benchmarks.platform import NOW, SWITCHED_ON, settle, timed
from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import Connection, connect, deadline
from spotter.tuning.doctor.checkup import index_script
from testbed import hosts

FOLDERS = {"shipped": None, **{name: hosts.overrides(name) for name in hosts.NAMES}}


@click.command(help=__doc__)
@platform.size_options
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int, **size: int) -> None:
    with platform.server() as dsn, connect(dsn) as conn, deadline(conn, None):
        platform.build(conn, analyse=False, **size)
        for name in hosts.NAMES:
            add_example(conn, dsn, name)
        settle(conn)
        measure(conn, dsn, rounds)


def add_example(conn: Connection, dsn: str, name: str) -> None:
    hosts.create(conn, name)
    conn.execute("ALTER SCHEMA spotter_source RENAME TO demo")
    hosts.fill(conn, name)
    conn.execute("ALTER SCHEMA demo RENAME TO spotter_source")
    migrate(conn, FOLDERS[name], force=True)  # Its studios have other ids.
    for statement in index_script(dsn, FOLDERS[name]):
        conn.execute(statement)
    studios = conn.execute("SELECT id FROM spotter_source.studios").fetchall()
    settings = [
        {"studioId": hosts.host_id(name, id), "type": type}
        for (id,) in studios
        for type in SWITCHED_ON
    ]
    Spotter(FOLDERS[name]).save_automations(conn, settings)


def measure(conn: Connection, dsn: str, rounds: int) -> None:
    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    expected = None
    for _ in range(rounds):
        for name, folder in FOLDERS.items():
            migrate(conn, folder, shipped=folder is None, force=True)
            conn.execute("TRUNCATE spotter_private.items, spotter_private.absences")
            for step, hours in (("first sweep", 0), ("an hour later", 1)):
                conn.execute("VACUUM ANALYZE spotter_private.items")
                report = Spotter(folder).sweep(dsn, now=NOW + timedelta(hours=hours))
                if report.failures:
                    sys.exit(f"{name}: {report.failures[0]}")
                seconds[name, step].append(report.seconds)
            seconds[name, "spotter why"].append(timed(partial(_why, dsn, name)))
            inbox = hosts.inbox(conn)
            expected = expected or inbox
            if inbox != expected:
                sys.exit(f"{name} has another inbox than the shipped tables")
    print(f"{len(expected or ()):,} items on each schema. Medians of {rounds} rounds:")
    for (name, step), times in seconds.items():
        median = statistics.median(times)
        ratio = median / statistics.median(seconds["shipped", step])
        print(f"{name:8} {step:14} {median:6.2f} s {ratio:5.2f}x")


def _why(dsn: str, name: str) -> None:
    """As a new process, for the first trainee of the largest studio."""
    command = [sys.executable, "-m", "spotter", "why", "--dsn", dsn, "--now", NOW.isoformat()]
    command += [hosts.host_id(name, "demo1"), hosts.host_id(name, "c1")]
    if folder := FOLDERS[name]:
        command += ["--sql-dir", str(folder)]
    subprocess.run(command, check=True, capture_output=True)


if __name__ == "__main__":
    main()
