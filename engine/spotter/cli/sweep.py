from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from spotter.cli import target
from spotter.cli.fates import say_fates
from spotter.cli.output import json_option, print_json, print_table, say
from spotter.coaching.fates import Fate, about_silent_runs
from spotter.wording import counted

if TYPE_CHECKING:
    from spotter.coaching.sweep.report import SweepReport


@click.command()
@target.now_option
@target.studios_option
@click.option("--client", "client_id", metavar="ID", help="Only this trainee.")
@click.option("--type", "types", metavar="TYPE", multiple=True, help="Only this rule. Repeatable.")
@click.option("--dry-run", is_flag=True, help="Report what would change, and write nothing.")
@click.option("--no-messages", is_flag=True, help="Write this sweep's messages as dropped.")
@click.option(
    "--force", is_flag=True, help="Accept an emptied source, or --now on a live database."
)
@click.option(
    "--connections",
    type=click.IntRange(1, 8),
    default=2,
    show_default=True,
    envvar="SPOTTER_SWEEP_CONNECTIONS",
    help="Batches swept at once.",
)
@json_option
@target.target_options
def sweep(studios: tuple[str, ...], types: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Raise, close and reassign inbox items. Exits 1 if any rule failed."""
    spotter, dsn = target.spotter(), target.dsn()
    with _progress_bar() as on_progress:
        report = spotter.sweep(
            dsn,
            studio_ids=list(studios) or None,
            types=list(types) or None,
            on_progress=on_progress,
            **options,
        )
    if as_json:
        print_json(report.as_json())
    else:
        print_report(report)
    for line in report.causes():
        say(line, err=True)
    if report.total.fates.counts[Fate("send")] and not report.dry_run and not as_json:
        worker = "spotter worker --drain --sender print" + (
            "" if target.given_dsn() else " --embedded"
        )
        say(f"A worker with a sender delivers them, such as: {worker}", err=True)
    sys.exit(bool(report.failures))


def print_report(report: SweepReport) -> None:
    total = report.total
    columns = ["raised", "reopened", "closed"]
    columns += [name for name in ("runs", "messages", "failed") if getattr(total, name)]
    rows = [
        (type, *(getattr(step, name) for name in columns), f"{step.seconds:.2f}")
        for type, step in report.steps.items()
        if type
    ]
    if rows:
        print_table(["rule", *columns, "seconds"], rows)
    say(
        f"{'Dry run of' if report.dry_run else 'Swept'} {counted(report.trainees, 'trainee')} in "
        f"{counted(report.studios, 'studio')} in {report.seconds:.2f} s: "
        f"{total.raised:,} raised, {total.reopened:,} reopened, {total.closed:,} closed, "
        f"{total.reassigned:,} reassigned."
    )
    if total.reopened:
        say("An item that reopens sends no second message.")
    if total.runs:
        say(f"Flow runs started or resumed: {total.runs:,}.")
    for line in about_silent_runs(total.silent_runs):
        say(line)
    say_fates(total.fates.as_json())


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Sweeping", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
