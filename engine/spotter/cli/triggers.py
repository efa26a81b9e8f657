from typing import Any, BinaryIO

import click

from spotter.cli import target
from spotter.cli.inline_json import data_option, read_data
from spotter.cli.output import json_option, print_json, print_table, say, warn


@click.group()
def triggers() -> None:
    """List and register apps' triggers, and invoke user actions."""


@triggers.command("list")
@click.argument("app", required=False)
@target.target_options
@json_option
def list_(app: str | None, as_json: bool) -> None:
    """List the triggers of one app, or of all and of the engine."""
    from spotter.runtime.triggers import list_triggers

    found = list_triggers(target.connection(), app)
    if as_json:
        print_json(found)
    else:
        print_table(["Id", "App", "Key", "Source", "When", "Task", "Next"], map(_row, found))


@triggers.command()
@click.argument("app")
@click.argument("file", type=click.File("rb"))
@target.target_options
@json_option
def register(app: str, file: BinaryIO, as_json: bool) -> None:
    """Add the event or schedule trigger in FILE (- for stdin), written as in a manifest."""
    from spotter.documents import read_json
    from spotter.runtime.triggers import register_trigger
    from spotter.runtime.unknown_names import unknown_names_in

    trigger = read_json(file)
    trigger_id = register_trigger(target.connection(), app, trigger)
    warn(*unknown_names_in(trigger, trigger["kind"].strip().lower()))
    if as_json:
        print_json({"id": trigger_id})
    else:
        say(f"Registered trigger {trigger_id}.")


@triggers.command()
@click.argument("app")
@click.argument("key")
@target.target_options
def unregister(app: str, key: str) -> None:
    """Remove a registered trigger, by its key or its id."""
    from spotter.runtime.triggers import unregister_trigger

    unregister_trigger(target.connection(), app, key)
    say(f"Unregistered {key}.")


@triggers.command()
@click.argument("app")
@click.argument("task")
@click.option("--user", "user_id", required=True, help="Who is acting.")
@click.option("--permission", "permissions", multiple=True, help="One that the user holds.")
@click.option("--folder", "folder_id", help="The folder acted on.")
@data_option
@target.target_options
@json_option
def invoke(app: str, task: str, data: str | None, as_json: bool, **actor: Any) -> None:
    """Start a task through its user_action trigger."""
    from spotter.runtime.triggers import invoke_user_action

    task_id = invoke_user_action(target.connection(), app, task, data=read_data(data), **actor)
    if as_json:
        print_json({"id": task_id})
    else:
        say(f"Queued task {task_id}." if task_id else "The trigger's condition is false: no task.")


def _row(trigger: dict[str, Any]) -> list[Any]:
    definition = trigger["definition"]
    match definition.get("config"):
        case {"interval": interval, "unit": unit}:
            when = f"every {interval} {unit}"
        case {"expression": expression} as cron:
            when = f"{expression} ({cron.get('timezone', 'UTC')})"
        case _:
            when = definition.get("eventIdentifier", "user action")
    named = [trigger[column] for column in ("id", "owner_id", "trigger_key", "source")]
    return [*named, when, definition["taskIdentifier"], trigger["next_bucket"]]
