"""How other layers give the runtime the engine's own events, tasks and triggers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from spotter.db.connection import Connection
from spotter.db.schema import SchemaMismatch
from spotter.db.templates import sql
from spotter.runtime import registry
from spotter.runtime.expressions import compile_condition, compile_template
from spotter.runtime.sending.route import Route


@dataclass(frozen=True)
class CoreEvent:
    identifier: str
    only_if_subscribed: bool = False


@dataclass(frozen=True)
class SystemTask:
    identifier: str
    handler: Callable[[Any], Any]
    """Called with a `SystemTaskRun`."""
    timeout: float | None = 300
    """Seconds, or None for as long as its worker lives."""
    exclusive: bool = False
    """One at a time across all processes; the rest wait."""
    crash_free: bool = False
    """It cannot be what kills a process, so a lost lease never uses one of its attempts."""
    never_gives_up: bool = False
    """Like a passing fault, any error but `NotFound` and `TaskError` is retried for ever."""
    concurrency: int = 4
    """The most that one process runs at once, in threads that no other kind of task uses."""
    probe: Callable[[Connection, datetime | None], bool] | None = None
    """Says whether there is due work, all of which one run of the handler must do."""
    at_startup: bool = False
    """Enqueued when `spotter run` starts, unless one is waiting or running."""


@dataclass(frozen=True)
class Gauge:
    """One figure for /metrics."""

    name: str
    description: str
    value: float


@dataclass(frozen=True)
class Bundle:
    """One area's built-ins. Triggers are written as in a manifest."""

    events: Sequence[CoreEvent] = ()
    tasks: Sequence[SystemTask] = ()
    triggers: Sequence[Mapping[str, Any]] = ()
    preflight: Callable[[Connection], None] | None = None
    """Called when a worker starts, which it stops by raising a `SpotterError`."""
    chore: Callable[[Connection], None] | None = None
    """Called about once a second, however busy the worker is. It must wait for no lock."""
    gauges: Callable[[Connection], Iterable[Gauge]] | None = None
    """Called at each scrape of /metrics, on an autocommit connection."""
    routes: Callable[[Connection], Iterable[Route]] | None = None
    """The outboxes that this worker delivers. Called as it starts, like `preflight`."""
    reminder: Callable[[Connection, datetime | None], None] | None = None
    """Called beside the probes, to log work that this worker is not set up to do."""


_OWN_EVENTS = [CoreEvent(f"{kind}_task_enqueued", True) for kind in ("serverless", "docker")]


def register_builtins(conn: Connection, bundles: Sequence[Bundle]) -> None:
    """Make these the engine's built-ins. Part of `spotter migrate`."""
    declared = _declaration(bundles)
    if _registered(conn) == declared:
        return
    events, triggers = declared["events"], declared["triggers"]
    heard = {trigger["eventIdentifier"] for trigger in triggers if trigger["kind"] == "event"}
    unknown = heard - {f"core:{name}" for name in events}
    unknown |= {t["taskIdentifier"] for t in triggers} - {
        k["identifier"] for k in declared["kinds"]
    }
    if unknown:
        raise ValueError(f"built-in triggers name what no bundle declares: {sorted(unknown)}")
    for trigger in triggers:
        compile_template(trigger.get("dataTemplate"))
        if "condition" in trigger:
            compile_condition(trigger["condition"])
    with registry.changing(conn, registry.CORE):
        registry.save(conn, registry.CORE, declared, sorted(heard), declared["kinds"], triggers)
        sql("runtime/apps#save_core_events").run(
            conn, identifiers=list(events), optional=list(events.values())
        )


def require_registered(conn: Connection, bundles: Sequence[Bundle]) -> None:
    if _registered(conn) != _declaration(bundles):
        raise SchemaMismatch("the database's built-in tasks are out of date: run `spotter migrate`")


def _registered(conn: Connection) -> Any:
    row = sql("runtime/apps#get").row(conn, slug=registry.CORE)
    return row and row.manifest


def _declaration(bundles: Sequence[Bundle]) -> dict[str, Any]:
    events = [*_OWN_EVENTS, *(event for bundle in bundles for event in bundle.events)]
    return {
        "events": {event.identifier: event.only_if_subscribed for event in events},
        "kinds": [
            {"identifier": t.identifier, "exclusive": t.exclusive, "crash_free": t.crash_free}
            for bundle in bundles
            for t in bundle.tasks
        ],
        "triggers": [dict(trigger) for bundle in bundles for trigger in bundle.triggers],
    }
