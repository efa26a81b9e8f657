"""Reading the inbox: filters, pages and counts."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Any

from spotter.coaching.inbox.calls import Row, call
from spotter.coaching.library.catalogue import canonical
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput, Problem, Steps
from spotter.paging import Order, Page

STATUSES = ("OPEN", "SNOOZED", "DONE")
_MOST_URGENT_FIRST = Order(priority=int, created_at=datetime, id=int)


def list_items(
    conn: Connection, *, limit: int | None = None, cursor: str | None = None, **filters: Any
) -> Page:
    return _MOST_URGENT_FIRST.page(partial(_query, conn, False, **filters), limit, cursor)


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
    require_known_type(conn, type, rows)
    return rows


def require_known_type(conn: Connection, type: str | None, found: list[Row]) -> None:
    """Asked only if nothing was found: a type that has left the catalogue still lists its rows."""
    if type is not None and found in ([], [{"count": 0}]):
        known = [row["type"] for row in call(conn, sql("coaching/inbox/inbox#types"))]
        if type not in known:
            raise _refusal(
                ("type",), f"unknown type {type[:70]!r}; the types are {', '.join(known)}"
            )


def _refusal(path: Steps, problem: str) -> InvalidInput:
    return InvalidInput("the filter is wrong", [Problem(path, problem)])
