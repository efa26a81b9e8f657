"""Emitting and listing events."""

from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.payloads import encode_data, refusals


def emit(
    conn: Connection,
    emitter: str,
    identifier: str,
    data: dict[str, Any] | None = None,
    *,
    target_user_id: str | None = None,
    target_location_folder_id: str | None = None,
    target_location_object_key: str | None = None,
) -> int | None:
    """Returns the event's id, or None for a core event that is written only for subscribers."""
    text = encode_data(data)
    with refusals(conn):
        event_id: int | None = sql("runtime/events#emit").value(
            conn,
            emitter=emitter,
            identifier=identifier,
            data=text,
            user_id=target_user_id,
            folder_id=target_location_folder_id,
            object_key=target_location_object_key,
        )
    return event_id


def list_events(
    conn: Connection, *, emitter: str | None = None, identifier: str | None = None, limit: int = 50
) -> list[dict[str, Any]]:
    """The latest events first, as rows of `spotter.events`."""
    rows = sql("runtime/events#latest").rows(
        conn, emitter=emitter, identifier=identifier, most=limit
    )
    return [row._asdict() for row in rows]
