from typing import Any

import click

from spotter.cli import message_controls, message_policy, target
from spotter.cli.groups import ListingGroup
from spotter.cli.output import json_option, limit_option, print_rows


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


for command in (*message_controls.COMMANDS, message_policy.policy, message_policy.quiet_hours):
    messages.add_command(command)
