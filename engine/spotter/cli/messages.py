from datetime import datetime
from typing import Any

import click

from spotter.cli import message_controls, target
from spotter.cli.groups import ListingGroup
from spotter.cli.output import json_option, limit_option, print_json, print_rows, say

_TIME = click.DateTime(["%H:%M"])


@click.group(cls=ListingGroup)
@target.target_options
def messages() -> None:
    """See and steer the messages to trainees. With no command, lists them."""


@messages.command("list")
@message_controls.filter_options
@click.option(
    "--status", type=click.Choice(["pending", "sent", "failed", "dropped"], case_sensitive=False)
)
@click.option("--retrying", is_flag=True, help="Only pending ones with a failed attempt.")
@limit_option
@json_option
@target.target_options
def list_(limit: int | None, as_json: bool, **filters: Any) -> None:
    """List messages, the newest first."""
    rows = message_controls.api().messages(target.connection(), limit=limit, **filters)
    columns = ("studio_id", "client_id", "trigger_type", "status", "send_after", "body", "note")
    print_rows(rows, columns, as_json, limit)
    message_controls.say_if_stopped()


for command in message_controls.COMMANDS:
    messages.add_command(command)


@messages.command("quiet-hours")
@click.argument("starts", type=_TIME, required=False, metavar="[START")
@click.argument("ends", type=_TIME, required=False, metavar="END]")
@json_option
@target.target_options
def quiet_hours(starts: datetime | None, ends: datetime | None, as_json: bool) -> None:
    """Show or set (as 21:00 08:00) the hours in which messages wait. Equal times mean none."""
    from spotter.coaching.messages import outbox

    if starts and not ends:
        raise click.UsageError("give both the start and the end")
    times = [moment.time() for moment in (starts, ends) if moment]
    hours = outbox.quiet_hours(target.connection(), *times)
    if as_json:
        print_json(hours._asdict())
    else:
        say(
            f"Messages wait from {hours.starts:%H:%M} to {hours.ends:%H:%M} in each trainee's zone."
        )
