"""The sweep beside the row-by-row method, on the same data and indexes.

Both sweep an empty inbox, then again an hour later, and must end with the same items.
"""

import json
import re
import subprocess
import sys
import time
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import click

from benchmarks.platform import NOW, build, configure, server, settle, size_options, timed
from spotter import Spotter
from spotter.db.connection import Connection, connect, deadline
from testbed.row_by_row.rules import DEFAULTS
from testbed.row_by_row.sweep import RowByRow

HOUR = timedelta(hours=1)
_OURS, _THEIRS = "spotter_private.items", "row_by_row.items"
_STATE = "SELECT studio_id, auto_key, status, owner_ids FROM {} WHERE created_at > '2021-01-01'"
_OLDEST_TRANSACTION = """SELECT date_part('epoch', clock_timestamp() - min(xact_start))
    FROM pg_stat_activity WHERE application_name = 'spotter'"""
_PERCENT = ("CALORIE_UNDER", "CALORIE_OVER", "AEROBIC_MISSED")


@click.command(help=__doc__)
@size_options
@click.option("--days", default=28, show_default=True, help="Days of logs.")
@click.option("--blocks", default=1, show_default=True, help="Blocks for each trigger.")
@click.option("--closed", default=0, help="Closed items already in the inbox.")
@click.option("--unanalysed", is_flag=True, help="Never run VACUUM or ANALYZE.")
@click.option("--connections", default=2, show_default=True)
@click.option("--no-baseline", is_flag=True, help="Time only Spotter, through the command.")
def main(
    blocks: int, closed: int, unanalysed: bool, connections: int, no_baseline: bool, **size: int
) -> None:
    with server(autovacuum="off") as dsn, connect(dsn) as conn, deadline(conn, None):
        build(conn, **size, analyse=False)
        baseline, spotter = RowByRow(dsn), Spotter()
        if blocks > 1:
            _add_blocks(conn, blocks)
        if closed:
            for table in (_OURS,) if no_baseline else (_OURS, _THEIRS):
                _add_closed_items(conn, table, closed)
        rest = (lambda: conn.execute("CHECKPOINT")) if unanalysed else partial(settle, conn)

        def sweep(hours: int) -> None:
            report = spotter.sweep(dsn, now=NOW + hours * HOUR, connections=connections)
            if report.failures:
                raise click.ClickException(str(report.failures[0]))
            print(f"  Spotter: {report.total.raised:,} raised, {report.total.closed:,} closed")

        rest()
        spotter.sweep(dsn, now=NOW, dry_run=True)  # Neither side should pay for a cold cache.
        for hours, name in enumerate(("first sweep", "hourly sweep")):
            if no_baseline:
                print(f"{name}: {_watch_command(conn, dsn, NOW + hours * HOUR)}", flush=True)
                rest()
                continue
            theirs = timed(partial(baseline.sweep, NOW + hours * HOUR))
            ours = timed(partial(sweep, hours))
            _require_same_items(conn)
            print(
                f"{name}: row by row {theirs:.2f} s, Spotter {ours:.2f} s, {theirs / ours:.1f}x",
                flush=True,
            )
            rest()


def _watch_command(conn: Connection, dsn: str, now: datetime) -> str:
    """Runs `spotter sweep`, sampling its peak memory and its transactions ten times a second."""
    command = [sys.executable, "-m", "spotter", "sweep", "--json", "--dsn", dsn, "--now", str(now)]
    started, longest, peak = time.perf_counter(), 0.0, 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            if found := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{child.pid}/status").read_text()):
                peak = int(found[1]) // 1024
            longest = max(longest, *conn.execute(_OLDEST_TRANSACTION).fetchone())
            time.sleep(0.1)
        report = json.load(child.stdout)
    if child.returncode:
        raise click.ClickException(str(report["failures"][0]))
    steps = {type: step["seconds"] for type, step in report["triggers"].items()}
    return (
        f"{report['seconds']:.2f} s ({time.perf_counter() - started:.1f} s with start-up), "
        f"{report['raised']:,} raised, {peak} MB, longest transaction {longest:.1f} s\n  {steps}"
    )


def _require_same_items(conn: Connection) -> None:
    ours, theirs = _STATE.format(_OURS), _STATE.format(_THEIRS)
    query = f"({ours} EXCEPT {theirs}) UNION ALL ({theirs} EXCEPT {ours}) LIMIT 1"
    if difference := conn.execute(query).fetchone():
        raise click.ClickException(f"the two methods disagree on {difference}")


def _add_blocks(conn: Connection, count: int) -> None:
    ten = {
        type: threshold for type, (on, threshold, _) in DEFAULTS.items() if on or type in _PERCENT
    }
    configure(
        conn,
        [
            {"type": type, "tasks": [{"thresholdValue": threshold * (1 + n)} for n in range(count)]}
            for type, threshold in ten.items()
        ],
    )


def _add_closed_items(conn: Connection, table: str, count: int) -> None:
    """Past episodes of the same trainees, spread over five types."""
    conn.execute(
        f"""INSERT INTO {table} (
            studio_id, client_id, entity, type, block, episode, auto_key, anchor, created_at,
            status, resolved_at, resolved_by, title, priority, assignee_mode,
            assignee_coach_ids, owner_ids)
        SELECT studio_id, id, id, type, 0, n, type || ':' || id || ':e' || n, '2020-01-01',
            '2020-01-01', 'DONE', '2020-01-02', 'auto', type, 2, 'RESPONSIBLE', '{{}}', '{{}}'
        FROM spotter_source.clients,
            unnest(%s::text[]) AS type,
            generate_series(1, %s / 5 / (SELECT count(*) FROM spotter_source.clients)) AS n
        ORDER BY studio_id, type, id""",
        [["INACTIVE", "NO_WORKOUT", *_PERCENT], count],
    )


if __name__ == "__main__":
    main()
