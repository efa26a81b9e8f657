from datetime import datetime
from typing import Any

import click

from spotter.cli import target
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
def list_(status: str, type: str | None, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List items, the most urgent first."""
    from spotter.coaching.inbox.items import list_items

    statuses = ["OPEN", "SNOOZED", "DONE"] if status == "all" else [status.upper()]
    items = list_items(
        target.connection(), statuses, type=type and type.upper(), limit=limit, **filters
    )
    print_rows(items, COLUMNS, as_json, limit)


def _item_command(function: Any) -> click.Command:
    for decorator in (
        json_option,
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
def close(studio: str, id: int, as_json: bool) -> None:
    """Close an item. It stays closed for the rest of its episode."""
    _show(target.spotter().close_item(target.connection(), studio, id), as_json)


@_item_command
@click.argument("until", type=target.Moment())
def snooze(studio: str, id: int, until: datetime, as_json: bool) -> None:
    """Hide an item until an ISO 8601 time."""
    _show(target.spotter().snooze_item(target.connection(), studio, id, until), as_json)


@_item_command
def reopen(studio: str, id: int, as_json: bool) -> None:
    """Reopen an item. No sweep will close it again."""
    _show(target.spotter().reopen_item(target.connection(), studio, id), as_json)


@_item_command
@click.argument("coaches", nargs=-1)
def reassign(studio: str, id: int, coaches: tuple[str, ...], as_json: bool) -> None:
    """Give an item to these coaches or, with none, back to its rule."""
    _show(target.spotter().reassign_item(target.connection(), studio, id, coaches), as_json)


@inbox.command()
@click.argument("studio")
@click.argument("client")
@click.argument("title")
@click.option("--detail")
@click.option("--priority", type=click.IntRange(1, 3), default=2, show_default=True)
@click.option(
    "--coach", "coach_ids", metavar="ID", multiple=True, help="Default: the trainee's coaches."
)
@json_option
@target.target_options
def add(studio: str, client: str, title: str, as_json: bool, **fields: Any) -> None:
    """Add a manual item about a trainee."""
    _show(target.spotter().add_item(target.connection(), studio, client, title, **fields), as_json)
