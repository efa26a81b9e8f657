from typing import Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_table, say


@click.group()
def users() -> None:
    """Manage the users whom notifications reach."""


def _user_options(command: target.Command) -> target.Command:
    for option in (
        click.option(
            "--email-notifications/--no-email-notifications",
            default=None,
            help="Mail them their notifications.",
        ),
        click.option("--verified/--unverified", default=None, help="The address is proven."),
        click.option("--email", help="Unless verified, it is mailed a link."),
        click.argument("user_id", metavar="ID"),
    ):
        command = option(command)
    return target.target_options(command)


@users.command()
@_user_options
def add(user_id: str, email: str | None, **switches: bool | None) -> None:
    """Register a user."""
    from spotter.core_tasks.users import add_user

    add_user(target.connection(), user_id, email, **{k: bool(on) for k, on in switches.items()})
    say(f"Added {user_id}.")


@users.command()
@_user_options
def update(user_id: str, **changes: Any) -> None:
    """Change a user, or give their unverified address again to send a new link."""
    from spotter.core_tasks.users import update_user

    update_user(target.connection(), user_id, **changes)
    say(f"Updated {user_id}.")


@users.command()
@click.argument("user_id", metavar="ID")
@target.target_options
def remove(user_id: str) -> None:
    """Remove a user, with their memberships and notifications."""
    from spotter.core_tasks.users import remove_user

    remove_user(target.connection(), user_id)
    say(f"Removed {user_id}.")


@users.command("list")
@click.option("--after", default="", metavar="ID", help="Start after this user.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@target.target_options
@json_option
def list_(as_json: bool, **page: Any) -> None:
    """List users in order of id."""
    from spotter.core_tasks.users import list_users

    found = list_users(target.connection(), **page)
    if as_json:
        print_json(found)
    else:
        headers = ["User", "E-mail", "Verified", "Mailed", "Created"]
        print_table(headers, ([*user.values()] for user in found))


@users.command()
@click.argument("token")
@target.target_options
def verify(token: str) -> None:
    """Spend the token from a verification link."""
    from spotter.core_tasks.users import verify_email

    if (user_id := verify_email(target.connection(), token)) is None:
        raise click.ClickException("the token is unknown, used or expired")
    say(f"Verified {user_id}.")
