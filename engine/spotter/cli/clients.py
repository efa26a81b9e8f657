from datetime import datetime
from typing import Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_rows, say

_COLUMNS = ("studio_id", "client_id", "types", "messages_only", "until", "reason")


@click.group()
@target.target_options
def clients() -> None:
    """Mute trainees, and erase those whom you have deleted."""


@clients.command()
@click.argument("studio")
@click.argument("client")
@click.option("--until", type=target.Moment(), help="When it ends (ISO 8601). Default: never.")
@click.option("--type", "types", metavar="TYPE", multiple=True, help="Default: all. Repeatable.")
@click.option("--messages-only", is_flag=True, help="An opt-out: items and flows go on.")
@click.option("--reason")
@json_option
@target.target_options
def mute(
    studio: str,
    client: str,
    until: datetime | None,
    types: tuple[str, ...],
    as_json: bool,
    **more: Any,
) -> None:
    """Stop a trainee's swept items and their messages."""
    conn = target.connection()
    made = target.spotter().mute_client(conn, studio, client, until, types or None, **more)
    if as_json:
        print_json(made)
    else:
        what = "messages" if made["messages_only"] else "items and messages"
        say(
            f"Muted {client}: no {what} of {', '.join(made['types'] or ['any type'])} "
            + (f"until {until:%Y-%m-%d %H:%M %Z}." if until else "until you unmute them.")
        )


@clients.command()
@click.argument("studio")
@click.argument("client")
@click.option("--keep-opt-out", is_flag=True, help="Leave a --messages-only mute in force.")
@json_option
@target.target_options
def unmute(studio: str, client: str, keep_opt_out: bool, as_json: bool) -> None:
    """End a trainee's mutes now, an opt-out included."""
    ended = target.spotter().unmute_client(target.connection(), studio, client, keep_opt_out)
    if as_json:
        print_json(ended)
    else:
        say(f"Mutes ended: {len(ended)}.")


@clients.command()
@click.option("--studio", "studio_id", metavar="ID")
@click.option("--client", "client_id", metavar="ID")
@json_option
@target.target_options
def mutes(as_json: bool, **filters: Any) -> None:
    """List the mutes that are in force."""
    from spotter.coaching.inbox.clients import list_mutes

    print_rows(list_mutes(target.connection(), **filters), _COLUMNS, as_json)


@clients.command()
@click.argument("studio")
@click.argument("client")
@target.target_options
def forget(studio: str, client: str) -> None:
    """Erase all that Spotter holds about a deleted trainee."""
    erased = target.spotter().forget_client(target.connection(), studio, client)
    _say_erased(erased, f"trainee {client} of studio {studio}")


@clients.command("forget-studio")
@click.argument("studio")
@target.target_options
def forget_studio(studio: str) -> None:
    """Erase all that Spotter holds about a deleted studio and its trainees."""
    _say_erased(target.spotter().forget_studio(target.connection(), studio), f"studio {studio}")


def _say_erased(records: int, about: str) -> None:
    if records:
        say(f"Records erased about {about}: {records:,}.")
    else:
        say(f"Nothing was found about {about}. Check the id, unless it was erased before.")
