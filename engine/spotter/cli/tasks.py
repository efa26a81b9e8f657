import json
from contextlib import suppress
from typing import Any

import click

from spotter.cli import target
from spotter.cli.inline_json import data_option, read_data
from spotter.cli.output import json_option, print_json, print_table, say

_ID = click.IntRange(1, 2**63 - 1)
_task_id = click.argument("task_id", metavar="ID", type=_ID)


@click.group()
def tasks() -> None:
    """Start, follow, retry and cancel the runtime's tasks."""


@tasks.command("list")
@click.option("--status", help="queued, running, succeeded, failed or cancelled.")
@click.option("--app", help="Only this app's, or those of `core`.")
@click.option("--task", help="Only tasks with this identifier.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@target.target_options
@json_option
def list_(as_json: bool, **filters: Any) -> None:
    """List the latest tasks."""
    from spotter.runtime.tasks import list_tasks

    found = list_tasks(target.connection(), **filters)
    if as_json:
        print_json(found)
        return
    columns = ("id", "owner_id", "task_identifier", "status", "attempts", "created_at")
    print_table(
        ["Id", "App", "Task", "Status", "Attempts", "Created", "Error"],
        ([*map(task.get, columns), _error(task)[:80]] for task in found),
    )


@tasks.command()
@_task_id
@target.target_options
@json_option
def show(task_id: int, as_json: bool) -> None:
    """Show one task, with its logs."""
    from spotter.runtime.tasks import get_task

    task = get_task(target.connection(), task_id)
    if as_json:
        print_json(task)
        return
    logs = {name: task.pop(name) for name in ("system_log", "task_log")}
    error = task["error"] or {}
    task["error"] = _error(task) or None
    for name, value in task.items():
        if value is not None:
            say(f"{name:<16} {_compact(value) if isinstance(value, dict | list) else value}")
    if details := error.get("details"):
        trace = details.get("traceback") if isinstance(details, dict) else None
        for line in str(trace or _compact(details)).splitlines():
            say(f"{'':<16} {line}")
    for name, entries in logs.items():
        if entries:
            say(name)
        for entry in entries:
            at, label = entry.pop("at"), entry.pop("type", None) or entry.pop("level")
            words = [entry.pop("message", ""), _compact(entry) if entry else ""]
            say(f"  {at}  {label!s:<8} {' '.join(filter(None, words))}".rstrip())


@tasks.command()
@click.argument("app")
@click.argument("task")
@data_option
@click.option("--delay", type=float, metavar="SECONDS", help="Wait this long before it runs.")
@click.option("--key", "idempotency_key", help="Make no second task with this key.")
@target.target_options
@json_option
def enqueue(app: str, task: str, data: str | None, as_json: bool, **options: Any) -> None:
    """Start an app's task directly."""
    from spotter.runtime import tasks

    task_id = tasks.enqueue(target.connection(), app, task, read_data(data), **options)
    if as_json:
        print_json({"id": task_id})
    else:
        say(f"Queued task {task_id}.")


@tasks.command()
@click.argument("task_id", metavar="[ID]", type=_ID, required=False)
@click.option("--status", help="Retry all that are failed (the default), or cancelled.")
@click.option("--app", help="Retry all of this app's, or those of `core`.")
@click.option("--task", help="Retry all with this identifier.")
@target.target_options
def retry(task_id: int | None, **filters: Any) -> None:
    """Queue a failed or cancelled task again, or all that the options match."""
    from spotter.runtime.tasks import retry_task, retry_tasks

    filters = {name: value for name, value in filters.items() if value is not None}
    if bool(task_id) == bool(filters):
        raise click.UsageError("give either an ID, or any of --status, --app and --task")
    if task_id:
        retry_task(target.connection(), task_id)
        say(f"Queued task {task_id} again.")
    else:
        say(f"Tasks queued again: {retry_tasks(target.connection(bulk=True), **filters):,}.")


@tasks.command()
@_task_id
@target.target_options
def cancel(task_id: int) -> None:
    """End a queued or running task, without firing its chain."""
    from spotter.runtime.tasks import cancel_task

    cancel_task(target.connection(), task_id)
    say(f"Cancelled task {task_id}.")


@tasks.command()
@click.option("--app", help="Only this app's, or those of `core`.")
@click.option("--id", "task_id", type=_ID, help="Only this task.")
@target.target_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def watch(as_json: bool, **filters: Any) -> None:
    """Print tasks' lifecycle updates as they happen, until interrupted."""
    from spotter.runtime.tasks import watch_tasks

    with suppress(KeyboardInterrupt), watch_tasks(target.connection(), **filters) as updates:
        say("Watching; Ctrl-C ends it.", err=True)
        for update in updates:
            if as_json:
                click.echo(_compact(update))
                continue
            line = "{at}  {type:<14} {taskId} {ownerId}/{taskIdentifier}".format_map(update)
            progress = update["type"] == "task_progress" and update["progress"].get("details")
            say(f"{line} {_compact(progress) if progress else _error(update)}".rstrip())


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _error(task: dict[str, Any]) -> str:
    return "{code}: {message}".format_map(task["error"]) if task["error"] else ""
