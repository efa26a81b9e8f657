"""Emitting and listing events."""

from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.calls import Call, ask, blocking
from spotter.runtime.payloads import encode_data


def emitting(
    emitter: str,
    identifier: str,
    data: dict[str, Any] | None = None,
    *,
    target_user_id: str | None = None,
    target_location_folder_id: str | None = None,
    target_location_object_key: str | None = None,
) -> Call[int | None]:
    """Returns the event's id, or None for a core event that is written only for subscribers."""
    [row] = yield from ask(
        sql("runtime/events#emit"),
        emitter=emitter,
        identifier=identifier,
        data=encode_data(data),
        user_id=target_user_id,
        folder_id=target_location_folder_id,
        object_key=target_location_object_key,
    )
    event_id: int | None = row["emit"]
    return event_id


emit = blocking(emitting)


def list_events(
    conn: Connection, *, emitter: str | None = None, identifier: str | None = None, limit: int = 50
) -> list[dict[str, Any]]:
    """The latest events first, as rows of `spotter.events`."""
    rows = sql("runtime/events#latest").rows(
        conn, emitter=emitter, identifier=identifier, most=limit
    )
    return [row._asdict() for row in rows]
