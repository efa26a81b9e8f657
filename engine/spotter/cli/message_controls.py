"""`spotter messages pause`, `resume`, `cancel`, `retry` and `release`."""

from typing import TYPE_CHECKING, Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say

if TYPE_CHECKING:
    from spotter.coaching.delivery.controls import Messages


def filter_options(command: target.Command) -> target.Command:
    command = click.option("--client", "client_id", metavar="ID")(command)
    command = click.option("--type", help="The automation's type, such as INACTIVE.")(command)
    return click.option("--studio", "studio_id", metavar="ID")(command)


def api() -> "Messages":
    from spotter.coaching.delivery.controls import Messages

    return Messages()


def say_if_stopped() -> None:
    status = api().delivery_status(target.connection())
    if since := status["paused_at"]:
        stop = f"has been paused since {since.isoformat(' ', 'seconds')}"
    elif until := status["resting_until"]:
        stop = f"rests until {until.isoformat(' ', 'seconds')}, as the webhook asked"
    else:
        return
    say(f"Delivery {stop}; `spotter messages resume` starts it again.", err=True)


@click.command()
@json_option
@target.target_options
def pause(as_json: bool) -> None:
    """Stop all delivery, as for a planned restore. Messages are still written."""
    status = api().pause_messages(target.connection())
    _tell(as_json, status, "Delivery is paused until `spotter messages resume`.")


@click.command()
@json_option
@target.target_options
def resume(as_json: bool) -> None:
    """Start delivery again."""
    _tell(as_json, api().resume_messages(target.connection()), "Delivery is running.")


@click.command()
@filter_options
@click.option("--all", "everything", is_flag=True, help="Cancel those of every studio.")
@json_option
@target.target_options
def cancel(everything: bool, as_json: bool, **filters: Any) -> None:
    """Drop pending messages. This cannot be undone."""
    if everything == any(value is not None for value in filters.values()):
        raise click.UsageError("give either --all, or any of --studio, --type and --client")
    count = api().cancel_messages(target.connection(), **filters)
    runs = " Their flows go on, and may write more; `spotter clients mute` stops those."
    _tell(as_json, {"cancelled": count}, f"Messages cancelled: {count:,}.{runs * bool(count)}")


@click.command()
@filter_options
@json_option
@target.target_options
def retry(as_json: bool, **filters: Any) -> None:
    """Try now those that wait for a retry, or were given up in the last week."""
    count = api().retry_messages(target.connection(), **filters)
    _tell(as_json, {"retried": count}, f"Messages to be tried again now: {count:,}.")
    say_if_stopped()


@click.command()
@filter_options
@json_option
@target.target_options
def release(as_json: bool, **filters: Any) -> None:
    """Send now those that are held as part of a surge. Quiet times still apply."""
    count = api().release_messages(target.connection(), **filters)
    _tell(as_json, {"released": count}, f"Messages released: {count:,}.")
    say_if_stopped()


def _tell(as_json: bool, data: Any, text: str) -> None:
    if as_json:
        print_json(data)
    else:
        say(text)


COMMANDS = (pause, resume, cancel, retry, release)
