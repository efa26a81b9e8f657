"""Reading the inbox: filters, pages and counts."""

import base64
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from spotter.coaching.inbox.calls import Row, call
from spotter.coaching.library.catalogue import canonical
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput, Problem, Steps

STATUSES = ("OPEN", "SNOOZED", "DONE")


class Page(list[Row]):
    next_cursor: str | None = None
    """Pass it as `cursor` for the next page. It is None on the last."""


def list_items(
    conn: Connection, *, limit: int | None = None, cursor: str | None = None, **filters: Any
) -> Page:
    if limit is not None and (type(limit) is not int or not 0 <= limit < 2**62):
        raise _refusal(("limit",), "must be a whole number, 0 or more")
    after = dict(zip(("after_priority", "after_time", "after_id"), _position(cursor), strict=True))
    rows = _query(conn, counting=False, limit=limit and limit + 1, **after, **filters)
    page = Page(rows[:limit])
    if len(rows) > len(page):
        place = "{priority}|{created_at}|{id}".format_map(page[-1])
        page.next_cursor = base64.urlsafe_b64encode(place.encode()).decode()
    return page


def count_items(conn: Connection, **filters: Any) -> int:
    return int(_query(conn, counting=True, **filters)[0]["count"])


def _query(
    conn: Connection, counting: bool, statuses: str | Iterable[str], type: str | None, **values: Any
) -> list[Row]:
    """A filter that is None, the studio's included, lets everything through."""
    wanted = [str(each).upper() for each in ([statuses] if isinstance(statuses, str) else statuses)]
    for position, status in enumerate(wanted):
        if status not in STATUSES:
            raise _refusal(("statuses", position), f"must be one of {', '.join(STATUSES)}")
    type = None if type is None else canonical(str(type))
    statement = sql("coaching/inbox/inbox#list", live_only="DONE" not in wanted, counting=counting)
    rows = call(conn, statement, statuses=wanted, type=type, **values)
    # A type that has left the catalogue still lists its items.
    if type is not None and rows in ([], [{"count": 0}]):
        known = [row["type"] for row in call(conn, sql("coaching/inbox/inbox#types"))]
        if type not in known:
            raise _refusal(
                ("type",), f"unknown type {type[:70]!r}; the types are {', '.join(known)}"
            )
    return rows


def _position(cursor: str | None) -> tuple[Any, ...]:
    if cursor is None:
        return None, None, None
    try:
        priority, created_at, id = base64.urlsafe_b64decode(cursor).decode().split("|")
        return int(priority), datetime.fromisoformat(created_at), int(id)
    except (ValueError, TypeError):
        raise _refusal(("cursor",), "is not the `next_cursor` of a page") from None


def _refusal(path: Steps, problem: str) -> InvalidInput:
    return InvalidInput("the filter is wrong", [Problem(path, problem)])
