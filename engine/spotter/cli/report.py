from datetime import datetime
from pathlib import Path

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The page to write."
)
@click.option("--days", type=click.IntRange(1, 3650), default=30, show_default=True)
@target.now_option
@json_option
@target.target_options
def report(output: Path | None, days: int, now: datetime | None, as_json: bool) -> None:
    """Write one HTML page of sweep times, items and queue health."""
    from spotter.tuning.report.figures import gather
    from spotter.tuning.report.page import render

    if not (output or as_json):
        raise click.UsageError("give -o FILE, --json, or both")
    figures = gather(target.database(now), days)
    if output:
        output.write_text(render(figures), "utf-8")
    if as_json:
        print_json(figures)
    else:
        say(f"Wrote {output}")
