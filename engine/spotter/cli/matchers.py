from __future__ import annotations

import json
import sys
from dataclasses import asdict
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_rows, print_table, say

if TYPE_CHECKING:
    from spotter.tuning.matchers import Workbench
    from spotter.tuning.rule_tests.running import Result

_SHOWN = 50


@click.group()
@target.target_options
def matchers() -> None:
    """Read, test, time, compare and stop the SQL behind each rule."""


@matchers.command("list")
@json_option
@target.target_options
def list_(as_json: bool) -> None:
    """Show each type's file and the sources it reads."""
    from spotter.tuning.matchers import list_matchers

    if (library := target.spotter().folder) is None:
        with target.database().reading() as tx:
            library = tx.library
    rows = list_matchers(library)
    print_rows(rows, ("type", "kind", "file", "overridden", "available", "sources"), as_json)


@matchers.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@json_option
@target.target_options
def pull(folder: Path, as_json: bool) -> None:
    """Write out the override folder in force. Overwrites nothing."""
    from spotter.coaching.library.scaffold import write_files
    from spotter.coaching.transaction import stored_overrides

    written = write_files(folder, stored_overrides(target.connection()))
    if as_json:
        print_json({"written": written})
    elif written:
        say(f"Wrote {len(written)} files to {folder}.")
    else:
        say("The shipped SQL is in force, so there is nothing to write.")


@matchers.command()
@click.argument("type")
@target.target_options
def disable(type: str) -> None:
    """Stop a type for every studio. Its items stay, and its runs and messages wait."""
    from spotter.coaching.install import switch_type

    say(f"{switch_type(target.database(), type, enabled=False)} is stopped for every studio.")


@matchers.command()
@click.argument("type")
@target.target_options
def enable(type: str) -> None:
    """Let a disabled type run again."""
    from spotter.coaching.install import switch_type

    say(f"{switch_type(target.database(), type, enabled=True)} runs again.")


@matchers.command()
@click.argument("only", metavar="[TYPE or FILE]...", nargs=-1)
@json_option
@target.target_options
def test(only: tuple[str, ...], as_json: bool) -> None:
    """Run the rule tests, which write nothing. Exits 1 if one fails."""
    from spotter.tuning.rule_tests.running import Suite

    db = target.database()
    suite = Suite.load(db, target.sql_dir(), only)
    results = list(suite.run(db))
    failures = [result for result in results if not result.passed]
    passed = len(results) - len(failures)
    untested = [] if only else [trigger.type for trigger in suite.untested]
    if as_json:
        print_json({"passed": passed, "failed": [*map(asdict, failures)], "untested": untested})
    else:
        _print_failures(failures)
        if untested:
            hint = "" if target.sql_dir() else " Your own tests are read only from --sql-dir."
            say(f"No test: {', '.join(untested)}.{hint}")
        say(f"{passed} passed, {len(failures)} failed.")
    sys.exit(bool(failures))


def _print_failures(failures: list[Result]) -> None:
    """An error that stops several cases of a file is shown once."""
    for (file, error), group in groupby(failures, lambda result: (result.file, result.error)):
        results = list(group)
        for result in results[:1] if error else results:
            others = f" and {len(results) - 1} more" if error and len(results) > 1 else ""
            say(f"FAILED {file}" + (f', case "{result.case}"{others}' if result.case else ""))
            for line in result.differences or [f"{result.type} cannot run: {error}"]:
                say(f"  {line}")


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


def _workbench(type: str, studios: tuple[str, ...], now: datetime | None) -> Workbench:
    from spotter.tuning.matchers import Workbench

    db = target.database(now)
    with db.reading() as tx:
        return Workbench(db, tx.library.trigger(type), list(studios) or None)


@_workbench_command
@click.option("--client", metavar="ID", help="One trainee, with the gate that stops them.")
def render(client: str | None, as_json: bool, **chosen: Any) -> None:
    """Print a matcher as SQL that is ready for psql."""
    text = _workbench(**chosen).render(client)
    if as_json:
        print_json({"sql": text})
    else:
        click.echo(text)


@_workbench_command
def explain(as_json: bool, **chosen: Any) -> None:
    """Run the sweep's queries for the largest batch, and print their plans."""
    plans = _workbench(**chosen).explain(as_json)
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
    result = _workbench(**chosen).compare(file)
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
