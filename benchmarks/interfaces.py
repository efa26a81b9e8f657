"""Every coaching command and public function, on a small platform and a large one."""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

import click

from benchmarks.platform import NOW, build, server, settle, size_options, timed
from spotter import Spotter
from spotter.db.connection import Connection, connect
from spotter.db.templates import SQL_ROOT

STUDIO = "demo1"  # The largest.
SETTINGS = {"studioId": STUDIO, "type": "INACTIVE", "thresholdValue": 3}
COMMANDS = """
    --help
    migrate
    inbox --studio {studio}
    inbox
    inbox close {studio} {item}
    why {studio} c1 {now}
    automations import settings.json
    automations preview settings.json {now}
    automations list --studio {studio}
    automations list
    automations export
    sweep --studio {studio} --client c1 {now}
    sweep --studio {studio} {now}
    sweep --dry-run {now}
    matchers render INACTIVE
    matchers explain INACTIVE {now}
    matchers compare INACTIVE {matcher} {now}
    flows
    messages
    doctor
    report -o report.html
"""


@click.command(help=__doc__)
@size_options
def main(**size: int) -> None:
    columns = []
    with server(autovacuum="off") as dsn, connect(dsn) as conn:
        for chosen in ({"studios": 10, "trainees": 200, "seed": 1}, size):
            build(conn, **chosen)
            Spotter().sweep(dsn, now=NOW)
            settle(conn)
            columns.append(_commands(conn, dsn) | _functions(conn))
    print(f"{'ms':50} {'small':>8} {'large':>8}")
    for name in columns[0]:
        print(f"{name:50} {columns[0][name]:8.1f} {columns[1][name]:8.1f}")


def _median_ms(call: Callable[[], object], rounds: int) -> float:
    return 1000 * statistics.median(timed(call) for _ in range(rounds))


def _commands(conn: Connection, dsn: str) -> dict[str, float]:
    values = {
        "studio": STUDIO,
        "item": Spotter().inbox(conn, STUDIO)[0]["id"],
        "now": f"--now={NOW.isoformat()}",
        "matcher": SQL_ROOT / "matchers/inactive.sql",
    }
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.json").write_text(json.dumps(SETTINGS))
        for line in map(str.strip, COMMANDS.strip().splitlines()):
            words = [word.format(**values) for word in line.split()]
            command = [sys.executable, "-m", "spotter", "--dsn", dsn, *words]
            run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
            figures[line.replace(" {now}", "")] = _median_ms(run, 1)
    return figures


def _functions(conn: Connection) -> dict[str, float]:
    spotter = Spotter()
    item = spotter.inbox(conn, STUDIO)[0]["id"]
    calls = {
        "inbox": partial(spotter.inbox, coach_id="coach1"),
        "snooze_item": partial(spotter.snooze_item, id=item, until=NOW + timedelta(1)),
        "reassign_item": partial(spotter.reassign_item, id=item, coach_ids=["coach1"]),
        "close_item, reopen_item": lambda *at: (
            spotter.close_item(*at, item),
            spotter.reopen_item(*at, item),
        ),
        "add_item": partial(spotter.add_item, client_id="c1", title="Call"),
        "why": partial(spotter.why, client_id="c1", now=NOW),
        "preview": lambda conn, _: spotter.preview(conn, SETTINGS, now=NOW),
        "save_automations": lambda conn, _: spotter.save_automations(conn, SETTINGS),
    }
    return {
        f"Python: {name}": _median_ms(partial(call, conn, STUDIO), 9)
        for name, call in calls.items()
    }


if __name__ == "__main__":
    main()
