"""Storing what an app, or the engine itself, declares."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from spotter.db.connection import Connection, atomic
from spotter.db.templates import sql
from spotter.errors import NotFound
from spotter.runtime.payloads import dumps
from spotter.runtime.schedules import next_bucket

CORE = "core"

Definition = Mapping[str, Any]


@contextmanager
def changing(conn: Connection, slug: str) -> Iterator[None]:
    """All or nothing, and one change to an app at a time."""
    with atomic(conn):
        sql("runtime/apps#lock").run(conn, slug=slug)
        yield


def installed(conn: Connection, slug: str) -> Any:
    row = None if slug == CORE else sql("runtime/apps#get").row(conn, slug=slug)
    if row is None:
        raise NotFound(f"no app {slug!r} is installed")
    return row


def save(
    conn: Connection,
    slug: str,
    manifest: Definition,
    subscriptions: Sequence[str],
    kinds: Sequence[Definition],
    triggers: Sequence[Definition],
) -> int:
    """Install or upgrade. A schedule that is unchanged keeps its place."""
    sql("runtime/apps#save").run(
        conn, slug=slug, manifest=dumps(manifest), subscriptions=list(subscriptions)
    )
    stored = sql("runtime/apps#triggers").rows(conn, slug=slug)
    old = sql("runtime/apps#delete_triggers").rows(
        conn, ids=[row.id for row in stored if row.source == "manifest"]
    )
    places = {row.trigger_key: (row.definition.get("config"), row.next_bucket) for row in old}
    for trigger in triggers:
        config, bucket = places.get(trigger.get("triggerKey"), (None, None))
        add_trigger(
            conn, slug, "manifest", trigger, bucket if config == trigger.get("config") else None
        )
    return declare_kinds(conn, slug, kinds)


def declare_kinds(conn: Connection, slug: str, kinds: Sequence[Definition]) -> int:
    """Cancels the unfinished tasks of the app's other kinds, and returns how many there were."""
    sql("runtime/apps#save_kinds").run(conn, slug=slug, kinds=dumps(kinds))
    return int(sql("runtime/apps#cancel_undeclared").value(conn, slug=slug))


def add_trigger(
    conn: Connection, slug: str, source: str, trigger: Definition, bucket: datetime | None = None
) -> int:
    if trigger["kind"] == "schedule" and bucket is None:
        bucket = next_bucket(trigger["config"], sql("runtime/apps#clock").value(conn))
    return int(
        sql("runtime/apps#add_trigger").value(
            conn, slug=slug, source=source, definition=dumps(trigger), next_bucket=bucket
        )
    )
