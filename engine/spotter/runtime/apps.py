"""Installing and switching apps."""

from pathlib import Path
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput
from spotter.runtime import registry
from spotter.runtime.unknown_names import unknown_names


def install_app(conn: Connection, folder: Path | str) -> dict[str, Any]:
    """Install or upgrade. Unfinished tasks of a kind that the app no longer has are cancelled."""
    from spotter.runtime.manifest_checks import read_runnable  # Loads pydantic.

    manifest = read_runnable(Path(folder))
    slug, stored = manifest.slug, manifest.as_json()
    for worker in stored.get("runtimeWorkers", {}).values():
        worker.pop("environmentVariables", None)  # They may be secret, and workers read the file.
    kinds = [
        {"identifier": t.identifier, "executor": t.handler.type, "handler": t.handler.identifier}
        for t in manifest.tasks
    ]
    with registry.changing(conn, slug):
        upgraded = sql("runtime/apps#get").row(conn, slug=slug) is not None
        _require_registered_triggers_fit(conn, slug, stored)
        cancelled = registry.save(
            conn, slug, stored, manifest.subscribed_core_events, kinds, stored.get("triggers", [])
        )
    warnings = list(unknown_names(stored))
    return {"slug": slug, "upgraded": upgraded, "cancelled": cancelled, "warnings": warnings}


def list_apps(conn: Connection) -> list[dict[str, Any]]:
    return [row._asdict() for row in sql("runtime/apps#list").rows(conn)]


def enable_app(conn: Connection, slug: str) -> None:
    _switch(conn, slug, enabled=True)


def disable_app(conn: Connection, slug: str) -> None:
    """Its triggers stop firing, and its queued tasks wait."""
    _switch(conn, slug, enabled=False)


def pause_app(conn: Connection, slug: str) -> None:
    """Its events and schedules still make tasks, which wait."""
    _switch(conn, slug, paused=True)


def resume_app(conn: Connection, slug: str) -> None:
    _switch(conn, slug, paused=False)


def uninstall_app(conn: Connection, slug: str) -> int:
    """Remove it and its triggers. Returns how many unfinished tasks were cancelled."""
    with registry.changing(conn, slug):
        registry.installed(conn, slug)
        sql("runtime/apps#delete").run(conn, slug=slug)
        return registry.declare_kinds(conn, slug, [])


def _switch(
    conn: Connection, slug: str, enabled: bool | None = None, paused: bool | None = None
) -> None:
    with registry.changing(conn, slug):
        registry.installed(conn, slug)
        sql("runtime/apps#switch").run(conn, slug=slug, enabled=enabled, paused=paused)


def _require_registered_triggers_fit(conn: Connection, slug: str, manifest: Any) -> None:
    from spotter.runtime.manifest_checks import check_trigger

    keys = {trigger.get("triggerKey") for trigger in manifest.get("triggers", [])} - {None}
    problems = []
    for row in sql("runtime/apps#triggers").rows(conn, slug=slug):
        if row.source == "registered":
            name = f"trigger {row.trigger_key or row.id}"
            if row.trigger_key in keys:
                problems.append(f"{name}: the manifest has a trigger with the same key")
            try:
                check_trigger(row.definition, manifest)
            except InvalidInput as error:
                problems += [f"{name}: {problem}" for problem in error.problems]
    if problems:
        raise InvalidInput("unregister the triggers that do not fit this version", problems)
