from datetime import datetime

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_rows


@click.command()
@click.argument("studio")
@click.argument("client")
@click.option("--type", metavar="TYPE", help="Only this trigger.")
@target.now_option
@json_option
@target.target_options
def why(studio: str, client: str, type: str | None, now: datetime | None, as_json: bool) -> None:
    """Say, for each trigger, whether a trainee matches, or what stops them."""
    verdicts = target.spotter().why(target.connection(), studio, client, type=type, now=now)
    print_rows(verdicts, ("type", "block", "matches", "key", "reason"), as_json)
