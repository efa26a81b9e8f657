import json
from typing import Any

import click

from spotter.cli import target
from spotter.cli.fates import say_fates
from spotter.cli.inline_json import data_option, read_data
from spotter.cli.output import json_option, print_json, print_table, say


@click.group()
def events() -> None:
    """Emit, raise and list events."""


@events.command()
@click.argument("emitter")
@click.argument("identifier")
@data_option
@click.option("--user", "target_user_id", help="The target user.")
@click.option("--folder", "target_location_folder_id", help="The target folder.")
@click.option("--object", "target_location_object_key", help="The target object's key.")
@target.target_options
@json_option
def emit(emitter: str, identifier: str, data: str | None, as_json: bool, **targets: Any) -> None:
    """Emit an event as an app, or as `core`."""
    from spotter.runtime import events

    event_id = events.emit(target.connection(), emitter, identifier, read_data(data), **targets)
    if as_json:
        print_json({"id": event_id})
    else:
        say(f"Emitted event {event_id}." if event_id else "No app subscribes: nothing was written.")


@events.command("raise")
@click.argument("studio_id", metavar="STUDIO")
@click.argument("type")
@click.argument("client_id", metavar="CLIENT")
@click.argument("entity")
@click.option("--evidence", metavar="JSON", help="A JSON object, or @FILE, or @- for stdin.")
@click.option("--metadata", metavar="JSON", help="The same.")
@target.target_options
@json_option
def raise_(evidence: str | None, metadata: str | None, as_json: bool, **event: str) -> None:
    """Raise a custom event, as `raise_event` does."""
    outcome = target.spotter().raise_event(
        target.connection(), **event, evidence=read_data(evidence), metadata=read_data(metadata)
    )
    if as_json:
        print_json({**outcome.counts(), "items": outcome.items, "queued": outcome.queued})
        return
    for item in outcome:
        say(f"Raised {item['auto_key']}.")
    if outcome.runs:
        say("Started its flow.")
    say_fates(outcome.fates.as_json())
    if outcome.queued:
        say(" ".join(["Left to a worker.", *outcome.errors]))
    elif not (outcome.raised or outcome.runs):
        say(f"Nothing was raised: {_why_not_raised(**event)}.")


def _why_not_raised(studio_id: str, type: str, client_id: str, entity: str) -> str:
    from spotter.coaching.library.catalogue import canonical

    rules = target.spotter().effective_automations(target.connection(), studio_id)
    if (type := canonical(type)) not in {rule["type"] for rule in rules if rule["enabled"]}:
        return f"{type} is off in studio {studio_id}"
    return f"{entity} has had its item, or {client_id} is deleted or does not match"


@events.command("list")
@click.option("--emitter", help="Only this app's, or those of `core`.")
@click.option("--identifier", help="Only events of this name.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@target.target_options
@json_option
def list_(as_json: bool, **filters: Any) -> None:
    """List the latest events."""
    from spotter.runtime.events import list_events

    found = list_events(target.connection(), **filters)
    if as_json:
        print_json(found)
        return
    columns = ("id", "emitter_id", "event_identifier", "created_at", "handled_at")
    print_table(
        ["Id", "Emitter", "Event", "Created", "Handled", "Data"],
        ([*map(e.get, columns), json.dumps(e["data"], ensure_ascii=False)[:80]] for e in found),
    )
