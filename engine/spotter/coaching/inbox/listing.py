"""Reading the inbox: filters, pages and counts."""

from collections import Counter
from datetime import datetime
from typing import Any

from spotter.arguments import OneOrMany, texts
from spotter.coaching.inbox.calls import ask
from spotter.coaching.library.catalogue import canonical
from spotter.db.templates import sql
from spotter.paging import Order, Page, Row, wrong_filter
from spotter.runtime.calls import Call

STATUSES = ("OPEN", "SNOOZED", "DONE")
_MOST_URGENT_FIRST = Order(priority=int, created_at=datetime, id=int)


def list_items(
    *, limit: int | None = None, cursor: str | None = None, **filters: Any
) -> Call[Page]:
    rows = yield from _query(counting=False, **filters, **_MOST_URGENT_FIRST.bounds(limit, cursor))
    return _MOST_URGENT_FIRST.cut(rows, limit)


def count_items(**filters: Any) -> Call[Row]:
    groups = yield from _query(counting=True, **filters)
    counts: Row = {"total": sum(group["count"] for group in groups)}
    for column in ("status", "type", "priority"):
        counts[f"by_{column}"] = by_value = Counter[Any]()
        for group in groups:
            by_value[group[column]] += group["count"]
    return counts


def _query(counting: bool, statuses: OneOrMany, type: str | None, **values: Any) -> Call[list[Row]]:
    """A filter that is None, the studio's included, lets everything through."""
    wanted = [status.upper() for status in texts(statuses)]
    for position, status in enumerate(wanted):
        if status not in STATUSES:
            raise wrong_filter("statuses", f"must be one of {', '.join(STATUSES)}", position)
    type = None if type is None else canonical(str(type))
    statement = sql("coaching/inbox/inbox#list", live_only="DONE" not in wanted, counting=counting)
    rows = yield from ask(statement, statuses=wanted, type=type, **values)
    yield from require_known_type(type, rows)
    return rows


def require_known_type(type: str | None, found: list[Row]) -> Call[None]:
    """Asked only if nothing was found: a type that has left the catalogue still lists its rows."""
    if type is not None and found in ([], [{"count": 0}]):
        types = yield from ask(sql("coaching/inbox/inbox#types"))
        known = [row["type"] for row in types]
        if type not in known:
            raise wrong_filter(
                "type", f"unknown type {type[:70]!r}; the types are {', '.join(known)}"
            )
