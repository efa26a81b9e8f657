"""Muting and erasing trainees, through the functions that any client can use."""

from datetime import datetime

from spotter.arguments import Key, OneOrMany, texts
from spotter.coaching.inbox.calls import ask, call
from spotter.coaching.inbox.items import with_zone
from spotter.coaching.library.catalogue import canonical
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.paging import Row
from spotter.runtime.calls import Call


def mute_client(
    studio_id: Key,
    client_id: Key,
    until: datetime | None = None,
    types: OneOrMany | None = None,
    messages_only: bool = False,
    reason: str | None = None,
) -> Call[Row]:
    """Until then (None is for ever), for those types (None is all)."""
    [mute] = yield from ask(
        sql("coaching/inbox/clients#mute"),
        studio_id=studio_id,
        client_id=client_id,
        until=None if until is None else with_zone(until),
        types=None if types is None else [*map(canonical, texts(types))],
        messages_only=messages_only,
        reason=reason,
    )
    return mute


def unmute_client(studio_id: Key, client_id: Key, keep_opt_out: bool = False) -> Call[list[Row]]:
    """Returns the mutes that it ended."""
    unmute = sql("coaching/inbox/clients#unmute")
    return ask(unmute, studio_id=studio_id, client_id=client_id, keep_opt_out=keep_opt_out)


def forget_client(studio_id: Key, client_id: Key) -> Call[int]:
    """Erases all that Spotter holds about a deleted trainee. Returns the count of records."""
    forget = sql("coaching/inbox/clients#forget_client")
    [row] = yield from ask(forget, studio_id=studio_id, client_id=client_id)
    return int(row["erased"])


def forget_studio(studio_id: Key) -> Call[int]:
    [row] = yield from ask(sql("coaching/inbox/clients#forget_studio"), studio_id=studio_id)
    return int(row["erased"])


def list_mutes(conn: Connection, studio_id: str | None, client_id: str | None) -> list[Row]:
    return call(conn, sql("coaching/inbox/clients#mutes"), studio_id=studio_id, client_id=client_id)
