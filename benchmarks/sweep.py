"""The sweep beside the row-by-row method, on the same data and indexes.

Both sweep an empty inbox. Each hour after that, coaches close 60% of the new items, the trainees
live their hour, and both sweep again. They must always end with the same items.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.activity import an_hour_passes, coaches_close_new_items
from benchmarks.platform import NOW, SETTINGS, build, configure, server, settle, size_options, timed
from spotter import Spotter
from spotter.coaching.sweep.report import SweepReport
from spotter.db.connection import Connection, connect, deadline
from testbed.row_by_row.rules import DEFAULTS
from testbed.row_by_row.sweep import RowByRow
from testbed.standby import standby_of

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
@click.option("--hours", default=1, show_default=True, help="Hourly sweeps after the first.")
@click.option("--no-baseline", is_flag=True, help="Time only Spotter, through the command.")
@click.option("--replica", is_flag=True, help="Show only where the database's CPU time goes.")
def main(
    blocks: int,
    closed: int,
    unanalysed: bool,
    connections: int,
    hours: int,
    no_baseline: bool,
    replica: bool,
    **size: int,
) -> None:
    with server(autovacuum="off") as dsn, connect(dsn) as conn, deadline(conn, None):
        build(conn, **size, analyse=False)
        baseline = None if no_baseline or replica else RowByRow(dsn)
        tables = (_OURS, _THEIRS) if baseline else (_OURS,)
        if blocks > 1:
            _add_blocks(conn, blocks)
        for table in tables if closed else ():
            _add_closed_items(conn, table, closed)
        rest = (lambda: conn.execute("CHECKPOINT")) if unanalysed else partial(settle, conn)
        rest()
        sweep = partial(_sweep, dsn, connections=connections)
        sweep(NOW, dry_run=True)  # Neither side should pay for a cold cache.
        hourly = []
        for hour in range(hours + 1):
            now, name = NOW + hour * HOUR, f"hour {hour}" if hour else "first sweep"
            if hour:
                for table in tables:
                    coaches_close_new_items(conn, table, now - HOUR)
                if hour == 1:  # Autovacuum would follow that many writes, but not an hour's.
                    rest()
                an_hour_passes(conn, now)
            if baseline:
                theirs = timed(partial(baseline.sweep, now))
                ours = (report := sweep(now)).seconds
                _require_same_items(conn)
                hourly += [(theirs, ours)] * bool(hour)
                print(f"{name}: {_ratio(theirs, ours)}; {_changes(report)}", flush=True)
            elif replica and hour:
                print(f"{name}: {_with_a_replica(conn, dsn, partial(sweep, now))}", flush=True)
            else:
                print(f"{name}: {_watch_command(conn, dsn, now)}", flush=True)
        if len(hourly) > 1:
            print(f"all {hours} hours: {_ratio(*map(sum, zip(*hourly, strict=True)))}")


def _sweep(dsn: str, now: datetime, **options: Any) -> SweepReport:
    started, report = time.perf_counter(), Spotter().sweep(dsn, now=now, **options)
    if report.failures:
        raise click.ClickException(str(report.failures[0]))
    return replace(report, seconds=time.perf_counter() - started)


def _ratio(theirs: float, ours: float) -> str:
    return f"row by row {theirs:.2f} s, Spotter {ours:.2f} s, {theirs / ours:.1f}x"


def _changes(report: SweepReport) -> str:
    return f"{report.total.raised:,} raised, {report.total.closed:,} closed"


def _with_a_replica(conn: Connection, dsn: str, sweep: Callable[..., SweepReport]) -> str:
    with standby_of(dsn, **SETTINGS) as standby, connect(standby.dsn(dsn)) as there:
        sweep(replica_dsn=standby.dsn(dsn), dry_run=True)  # Its cache starts cold.
        before = [_cpu_of_ended_sessions(each) for each in (conn, there)]
        report = sweep(replica_dsn=standby.dsn(dsn))
        primary, replica = (
            _cpu_of_ended_sessions(each) - seconds
            for each, seconds in zip((conn, there), before, strict=True)
        )
    return (
        f"{report.seconds:.2f} s; CPU {primary:.2f} s on the primary and {replica:.2f} s on the "
        f"replica, {replica / (primary + replica):.0%}; {_changes(report)}"
    )


def _cpu_of_ended_sessions(conn: Connection) -> float:
    """Linux adds a process's time to its parent's account when it exits."""

    def stat(pid: int) -> list[str]:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()

    time.sleep(0.5)
    postmaster = stat(int(stat(conn.info.backend_pid)[1]))
    return (int(postmaster[13]) + int(postmaster[14])) / os.sysconf("SC_CLK_TCK")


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
