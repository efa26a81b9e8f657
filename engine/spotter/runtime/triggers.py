"""Triggers registered at run time, and user actions."""

from collections.abc import Collection
from typing import Any
from uuid import uuid4

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound, SpotterError
from spotter.runtime import registry
from spotter.runtime.payloads import Json, encode, encode_data
from spotter.runtime.reactions import Reaction, as_list, invocation_scope


class Forbidden(SpotterError):
    """A user action was invoked outside its scope."""


def register_trigger(conn: Connection, app: str, trigger: dict[str, Any]) -> int:
    """Add an event or schedule trigger, written as in a manifest. Returns its id."""
    from spotter.runtime.manifest_checks import check_trigger  # Loads pydantic.

    with registry.changing(conn, app):
        checked = check_trigger(trigger, registry.installed(conn, app).manifest)
        if checked["kind"] == "user_action":
            raise InvalidInput("a user_action trigger can only be declared in the manifest")
        key = checked.get("triggerKey")
        if key and sql("runtime/apps#find_trigger").row(conn, slug=app, key=key, id=None):
            raise InvalidInput(f"the app {app!r} already has a trigger with the key {key!r}")
        return registry.add_trigger(conn, app, "registered", checked)


def unregister_trigger(conn: Connection, app: str, key_or_id: str | int) -> None:
    name = str(key_or_id)
    with registry.changing(conn, app):
        registry.installed(conn, app)
        key = name if isinstance(key_or_id, str) else None
        if not (found := sql("runtime/apps#find_trigger").row(conn, slug=app, key=key, id=name)):
            raise NotFound(f"the app {app!r} has no trigger {name!r}")
        if found.source == "manifest":
            raise InvalidInput(f"the trigger {name!r} is in the manifest: remove it there")
        sql("runtime/apps#delete_triggers").run(conn, ids=[found.id])


def list_triggers(conn: Connection, app: str | None = None) -> list[dict[str, Any]]:
    if app not in (None, registry.CORE):
        registry.installed(conn, str(app))
    return [row._asdict() for row in sql("runtime/apps#triggers").rows(conn, slug=app)]


def invoke_user_action(
    conn: Connection,
    app: str,
    task: str,
    *,
    user_id: str,
    permissions: Collection[str] = (),
    folder_id: str | None = None,
    data: dict[str, Any] | None = None,
) -> int | None:
    """Start `task` for a user. Returns its id, or None if the trigger's condition is false."""
    if not isinstance(user_id, str) or not user_id:
        raise InvalidInput("a user action needs a user id, as text")
    granted = {permissions} if isinstance(permissions, str) else set(permissions)
    invocation = {
        "kind": "user_action",
        "invokeContext": {"userId": user_id, "requestId": str(uuid4())},
    }
    described = encode(invocation, "the user id")
    targets = encode({"userId": user_id, "folderId": folder_id}, "the folder id")
    given = encode_data(data)

    reaction = Reaction(app, _admitting_action(conn, app, task, granted, folder_id))
    if (fields := reaction.evaluate(invocation_scope(invocation), given)) is None:
        return None
    depth = sql("runtime/apps#clock").row(conn).depth + 1
    made = reaction.task(fields, Json(described), depth, targets=Json(targets))
    return int(sql("runtime/tasks#add").value(conn, tasks=as_list([made]), now=None))


def _admitting_action(
    conn: Connection, app: str, task: str, granted: set[str], folder_id: str | None
) -> Any:
    installed = registry.installed(conn, app)
    if not installed.enabled:
        raise Forbidden(f"the app {app!r} is disabled")
    refusal: SpotterError = NotFound(f"the app {app!r} has no user action for the task {task!r}")
    for trigger in installed.manifest.get("triggers", []):
        if (trigger["kind"], trigger["taskIdentifier"]) == ("user_action", task):
            scope = trigger.get("scope", {})
            if lacking := set(scope.get("user", {}).get("permissions", ())) - granted:
                refusal = Forbidden(f"{task!r} needs the permissions {', '.join(sorted(lacking))}")
            elif scope.get("folder", {}).get("folderId", folder_id) != folder_id:
                refusal = Forbidden(f"{task!r} is limited to another folder")
            else:
                return trigger
    raise refusal
