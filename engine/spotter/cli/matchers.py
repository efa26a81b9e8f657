from __future__ import annotations

import json
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_rows, print_table, say

if TYPE_CHECKING:
    from spotter.db.connection import Connection
    from spotter.tuning.matchers import Workbench

_SHOWN = 50


@click.group()
@target.target_options
def matchers() -> None:
    """Read, time and compare the SQL behind each trigger. Nothing here writes."""


@matchers.command("list")
@json_option
@target.target_options
def list_(as_json: bool) -> None:
    """Show each type's file and the sources it reads."""
    from spotter.tuning.matchers import list_matchers

    rows = list_matchers(target.spotter().library)
    print_rows(rows, ("type", "kind", "file", "overridden", "available", "sources"), as_json)


def _workbench_command(function: Any) -> click.Command:
    for decorator in (
        target.target_options,
        json_option,
        target.now_option,
        target.studios_option,
        click.argument("type"),
    ):
        function = decorator(function)
    return matchers.command()(function)


def _workbench(
    conn: Connection, type: str, studios: tuple[str, ...], now: datetime | None
) -> Workbench:
    from spotter.coaching.transaction import Database
    from spotter.tuning.matchers import Workbench

    library = target.spotter().library
    return Workbench(Database(conn, library, now), library.trigger(type), list(studios) or None)


@_workbench_command
@click.option("--client", metavar="ID", help="One trainee, with the gate that stops them.")
def render(client: str | None, as_json: bool, **chosen: Any) -> None:
    """Print a matcher as SQL that is ready for psql."""
    text = _workbench(target.connection_to_sources(), **chosen).render(client)
    if as_json:
        print_json({"sql": text})
    else:
        click.echo(text)


@_workbench_command
def explain(as_json: bool, **chosen: Any) -> None:
    """Run the sweep's queries for the largest batch, and print their plans."""
    plans = _workbench(target.connection_to_sources(), **chosen).explain(as_json)
    if as_json:
        print_json(plans)
        return
    for step, plan in plans.items():
        for line in (f"-- {step}", *plan.splitlines(), ""):
            say(line)


@_workbench_command
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def compare(file: Path, as_json: bool, **chosen: Any) -> None:
    """Run FILE beside the current matcher on one snapshot. Exits 1 if their matches differ."""
    from psycopg import IsolationLevel

    conn = target.connection_to_sources()
    conn.isolation_level, conn.read_only = IsolationLevel.REPEATABLE_READ, True
    result = _workbench(conn, **chosen).compare(file)
    if as_json:
        print_json(asdict(result))
    else:
        if shown := result.differences[:_SHOWN]:
            print_table(
                ("studio", "block", "entity", "current", "candidate"),
                ((row["studio_id"], row["block"], row["entity"], *_sides(row)) for row in shown),
            )
        say(f"{result.differing:,} of {result.rows:,} matches differ.")
        say(
            f"Current: {result.current_seconds:.3f} s. Candidate: {result.candidate_seconds:.3f} s."
        )
    sys.exit(bool(result.differing))


def _sides(difference: dict[str, Any]) -> list[str]:
    ours, theirs = difference["current"], difference["candidate"]
    if len(ours) != len(theirs):
        return [
            {0: "no match", 1: "match"}.get(len(side), f"{len(side)} rows")
            for side in (ours, theirs)
        ]
    fields = [name for name in ours[0] if ours[0][name] != theirs[0][name]]
    return [
        json.dumps({name: side[0][name] for name in fields}, ensure_ascii=False)
        for side in (ours, theirs)
    ]
