from datetime import datetime

import click

from spotter.cli import target
from spotter.cli.message_controls import say_if_stopped
from spotter.cli.output import json_option, print_rows


@click.command()
@click.argument("studio")
@click.argument("client")
@click.option("--type", metavar="TYPE", help="Only this rule.")
@target.now_option
@json_option
@target.target_options
def why(studio: str, client: str, type: str | None, now: datetime | None, as_json: bool) -> None:
    """Say, for each rule, whether a trainee matches, or what stops them."""
    from spotter.coaching.fates import Fate

    verdicts = target.spotter().why(target.connection(), studio, client, type=type, now=now)
    columns = ["type", "block", "matches", "key", "reason"]
    fates = {each["fate"] for verdict in verdicts for each in verdict["messages"]}
    if fates and not as_json:
        columns.insert(-1, "messages")
        for verdict in verdicts:
            verdict["messages"] = [str(Fate(each["fate"])) for each in verdict["messages"]]
    print_rows(verdicts, columns, as_json)
    if fates & {"send", "held"}:
        say_if_stopped()
