"""Reading and changing inbox items, through the view and functions that any client can use."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, TypedDict, Unpack

from spotter.coaching.inbox import listing
from spotter.coaching.inbox.calls import Row, call
from spotter.coaching.library.catalogue import canonical
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import InvalidInput, NotFound, Problem
from spotter.paging import Page


class Filters(TypedDict, total=False):
    coach_id: str | None
    client_id: str | None
    type: str | None
    statuses: str | Iterable[str]


class By(TypedDict, total=False):
    """Who makes a change and why, for the item's history."""

    actor: str | None
    note: str | None


class Inbox:
    """Each method joins the caller's transaction, and a refusal leaves that usable."""

    def inbox(
        self,
        conn: Connection,
        studio_id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page:
        """Rows of `spotter.inbox`, the most urgent first. By default, the open ones."""
        return listing.list_items(conn, limit=limit, cursor=cursor, **_filters(studio_id, filters))

    def count_items(self, conn: Connection, studio_id: str, **filters: Unpack[Filters]) -> int:
        return listing.count_items(conn, **_filters(studio_id, filters))

    def get_item(self, conn: Connection, studio_id: str, id: int) -> Row:
        if not (found := call(conn, sql("coaching/inbox/inbox#item"), studio_id=studio_id, id=id)):
            raise NotFound(f"studio {str(studio_id)!r} has no item {id}")
        return found[0]

    def item_history(self, conn: Connection, studio_id: str, id: int) -> list[Row]:
        self.get_item(conn, studio_id, id)
        return call(conn, sql("coaching/inbox/inbox#history"), studio_id=studio_id, id=id)

    def close_item(self, conn: Connection, studio_id: str, id: int, **by: Unpack[By]) -> Row:
        return _change(conn, "close", by, studio_id=studio_id, id=id)[0]

    def close_items(
        self,
        conn: Connection,
        studio_id: str,
        type: str | None = None,
        client_id: str | None = None,
        **by: Unpack[By],
    ) -> list[Row]:
        """The live items of a type, of a trainee, or of both."""
        filters = {"type": type and canonical(type), "client_id": client_id}
        return _change(conn, "close_many", by, studio_id=studio_id, **filters)

    def snooze_item(
        self, conn: Connection, studio_id: str, id: int, until: datetime, **by: Unpack[By]
    ) -> Row:
        return _change(conn, "snooze", by, studio_id=studio_id, id=id, until=with_zone(until))[0]

    def reopen_item(self, conn: Connection, studio_id: str, id: int, **by: Unpack[By]) -> Row:
        return _change(conn, "reopen", by, studio_id=studio_id, id=id)[0]

    def reassign_item(
        self, conn: Connection, studio_id: str, id: int, coach_ids: Sequence[str], **by: Unpack[By]
    ) -> Row:
        """With no coaches, the item follows its automation's rule again."""
        coaches = _as_ids(coach_ids)
        return _change(conn, "reassign", by, studio_id=studio_id, id=id, coach_ids=coaches)[0]

    def add_item(
        self,
        conn: Connection,
        studio_id: str,
        client_id: str,
        title: str,
        *,
        detail: str | None = None,
        priority: int = 2,
        coach_ids: Sequence[str] = (),
        metadata: dict[str, Any] | None = None,
        **by: Unpack[By],
    ) -> Row:
        """A manual item. With no coaches, it goes to the trainee's."""
        return _change(
            conn,
            "add",
            by,
            studio_id=studio_id,
            client_id=client_id,
            title=title,
            detail=detail,
            priority=priority,
            coach_ids=_as_ids(coach_ids),
            metadata=_as_json(metadata or {}),
        )[0]


def with_zone(until: datetime) -> datetime:
    if not isinstance(until, datetime) or until.tzinfo is None:
        raise InvalidInput("nothing was changed", [Problem(("until",), "needs a time zone")])
    return until


def _as_ids(ids: Sequence[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else [*map(str, ids)]


def _as_json(metadata: dict[str, Any]) -> str:
    require_storable(metadata, "the metadata")
    try:
        return json.dumps(metadata)
    except TypeError as error:
        raise InvalidInput("nothing was changed", [Problem(("metadata",), str(error))]) from None


def _filters(studio_id: str, given: Filters) -> dict[str, Any]:
    if studio_id is None:  # An unset variable must not list every studio's items.
        raise InvalidInput("the inbox needs a studio")
    usual = dict.fromkeys(Filters.__annotations__) | {"statuses": "OPEN"}
    return {**_known(usual, given), "studio_id": studio_id}


def _change(conn: Connection, action: str, by: By, **values: Any) -> list[Row]:
    by_whom = _known(dict.fromkeys(By.__annotations__), by)
    return call(conn, sql(f"coaching/inbox/inbox#{action}"), **values, **by_whom)


def _known(usual: dict[str, Any], given: Filters | By) -> dict[str, Any]:
    if unknown := sorted(given.keys() - usual.keys()):
        problem = f"unknown argument; the others are {', '.join(usual)}"
        raise InvalidInput("the call is wrong", [Problem((name,), problem) for name in unknown])
    return {**usual, **given}
