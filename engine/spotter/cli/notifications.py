from typing import Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_table, say


@click.group()
def notifications() -> None:
    """Read notifications, and choose which events make them."""


@notifications.command("list")
@click.argument("user_id", metavar="USER")
@click.option("--unread", is_flag=True, help="Only those not marked read.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@target.target_options
@json_option
def list_(user_id: str, as_json: bool, **filters: Any) -> None:
    """List a user's latest notifications."""
    from spotter.core_tasks.notifications import list_notifications, summary

    found = list_notifications(target.connection(), user_id, **filters)
    if as_json:
        print_json(found)
        return
    columns = ("id", "created_at", "read_at", "email_status", "folder_id")
    print_table(
        ["Id", "Created", "Read", "E-mail", "Folder", "Events", "Objects"],
        ([*map(n.get, columns), summary(n["counts"]), n["object_keys"]] for n in found),
    )


@notifications.command()
@click.argument("user_id", metavar="USER")
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@target.target_options
def read(user_id: str, ids: tuple[int, ...]) -> None:
    """Mark these of a user's notifications read, or all of them."""
    from spotter.core_tasks.notifications import mark_notifications_read

    say(f"Marked {mark_notifications_read(target.connection(), user_id, ids or None)} read.")


@notifications.command()
@click.argument("emitter")
@click.argument("identifier")
@click.argument(
    "scope", type=click.Choice(["SERVER", "FOLDER", "FOLDER_OBJECT", "OFF"], case_sensitive=False)
)
@target.target_options
def scope(emitter: str, identifier: str, scope: str) -> None:
    """Choose how an event of `core`, or of an app, is folded into notifications."""
    from spotter.core_tasks.notifications import set_notification_scope

    chosen = None if scope == "OFF" else scope
    set_notification_scope(target.connection(), emitter, identifier, chosen)
    say(f"{emitter}:{identifier} is now {scope}.")


@notifications.command()
@target.target_options
@json_option
def scopes(as_json: bool) -> None:
    """List the events that make notifications."""
    from spotter.core_tasks.notifications import list_notification_scopes

    found = list_notification_scopes(target.connection())
    if as_json:
        print_json(found)
    else:
        print_table(["Emitter", "Event", "Scope"], ([*each.values()] for each in found))
