from datetime import datetime
from typing import Any

import click

from spotter.cli import inbox_import, item_webhook, target
from spotter.cli.groups import ListingGroup
from spotter.cli.output import json_option, limit_option, print_json, print_rows, say

COLUMNS = (
    "studio_id",
    "id",
    "priority",
    "status",
    "type",
    "client_id",
    "owner_ids",
    "title",
    "detail",
)


@click.group(cls=ListingGroup)
@target.target_options
def inbox() -> None:
    """List and change coaches' items. With no command, lists them."""


@inbox.command("list")
@click.option("--studio", "studio_id", metavar="ID")
@click.option("--coach", "coach_id", metavar="ID", help="Only items this coach owns.")
@click.option("--client", "client_id", metavar="ID")
@click.option("--type", metavar="TYPE")
@click.option(
    "--status",
    type=click.Choice(["open", "snoozed", "done", "all"], case_sensitive=False),
    default="open",
    show_default=True,
)
@limit_option
@json_option
@target.target_options
def list_(status: str, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List items, the most urgent first."""
    from spotter.coaching.inbox.listing import STATUSES, list_items
    from spotter.runtime.calls import run

    statuses = STATUSES if status == "all" else status
    items = run(target.connection(), list_items(statuses=statuses, limit=limit, **filters))
    print_rows(items, COLUMNS, as_json, limit)


def _by_options(function: Any) -> Any:
    actor = click.option("--actor", metavar="ID", help="Who does this, for the item's history.")
    return actor(click.option("--note", help="Why.")(function))


def _item_command(function: Any) -> click.Command:
    for decorator in (
        json_option,
        _by_options,
        target.target_options,
        click.argument("id", type=int),
        click.argument("studio"),
    ):
        function = decorator(function)
    return inbox.command()(function)


def _show(item: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(item)
    else:
        owners = ", ".join(item["owner_ids"]) or "nobody"
        say(f"Item {item['id']} is {item['status']}, with {owners}: {item['title']}")


@_item_command
def close(studio: str, id: int, as_json: bool, **by: Any) -> None:
    """Close an item. It stays closed for the rest of its episode."""
    _show(target.spotter().close_item(target.connection(), studio, id, **by), as_json)


@_item_command
@click.argument("until", type=target.Moment())
def snooze(studio: str, id: int, until: datetime, as_json: bool, **by: Any) -> None:
    """Hide an item until an ISO 8601 time."""
    _show(target.spotter().snooze_item(target.connection(), studio, id, until, **by), as_json)


@_item_command
def reopen(studio: str, id: int, as_json: bool, **by: Any) -> None:
    """Reopen an item. No sweep will close it again."""
    _show(target.spotter().reopen_item(target.connection(), studio, id, **by), as_json)


@_item_command
@click.argument("coaches", nargs=-1)
def reassign(studio: str, id: int, coaches: tuple[str, ...], as_json: bool, **by: Any) -> None:
    """Give an item to these coaches or, with none, back to its rule."""
    _show(target.spotter().reassign_item(target.connection(), studio, id, coaches, **by), as_json)


@inbox.command()
@click.argument("studio")
@click.argument("client")
@click.argument("title")
@click.option("--detail")
@click.option("--priority", type=click.IntRange(1, 3), default=2, show_default=True)
@click.option(
    "--coach", "coach_ids", metavar="ID", multiple=True, help="Default: the trainee's coaches."
)
@_by_options
@json_option
@target.target_options
def add(studio: str, client: str, title: str, as_json: bool, **fields: Any) -> None:
    """Add a manual item about a trainee."""
    _show(target.spotter().add_item(target.connection(), studio, client, title, **fields), as_json)


@inbox.command("close-many")
@click.argument("studio")
@click.option("--type", metavar="TYPE")
@click.option("--client", "client_id", metavar="ID")
@_by_options
@json_option
@target.target_options
def close_many(studio: str, as_json: bool, **arguments: Any) -> None:
    """Close the live items of a type, of a trainee, or of both."""
    closed = target.spotter().close_items(target.connection(), studio, **arguments)
    if as_json:
        print_json(closed)
    else:
        say(f"Items closed: {len(closed):,}.")


@inbox.command()
@click.argument("studio")
@click.argument("id", type=int)
@json_option
@target.target_options
def history(studio: str, id: int, as_json: bool) -> None:
    """Show who did what to an item. The engine's changes have no actor."""
    changes = target.spotter().item_history(target.connection(), studio, id)
    print_rows(changes, ("at", "change", "actor", "note"), as_json)


inbox.add_command(inbox_import.import_)
inbox.add_command(item_webhook.webhook)
