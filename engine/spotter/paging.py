"""Pages of rows. A cursor names the last row given, so a late page costs no more than the first."""

import base64
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from spotter.documents import require_storable
from spotter.errors import InvalidInput, Problem

Row = dict[str, Any]


class Page(list[Row]):
    next_cursor: str | None = None
    """Pass it as `cursor` for the next page. It is None on the last."""


class Order:
    """The columns, each with its type, that give every row of a listing a place of its own."""

    def __init__(self, **columns: type[int | str | datetime]) -> None:
        self._columns = columns

    def page(self, fetch: Callable[..., list[Row]], limit: int | None, cursor: str | None) -> Page:
        """`fetch` is given `limit`, and `after_<column>` for each column. None means no bound."""
        return self.cut(fetch(**self.bounds(limit, cursor)), limit)

    def bounds(self, limit: int | None, cursor: str | None) -> Row:
        if limit is not None and (type(limit) is not int or not 0 <= limit < 2**62):
            raise wrong_filter("limit", "must be a whole number, 0 or more")
        place = dict.fromkeys(self._columns) if cursor is None else self._read(cursor)
        return {"limit": limit and limit + 1, **{f"after_{k}": v for k, v in place.items()}}

    def cut(self, rows: list[Row], limit: int | None) -> Page:
        """The page in the rows that were fetched with `bounds`."""
        page = Page(rows[:limit])
        if len(rows) > len(page):
            written = json.dumps([page[-1][name] for name in self._columns], default=str)
            page.next_cursor = base64.urlsafe_b64encode(written.encode()).decode()
        return page

    def _read(self, cursor: str) -> Row:
        try:
            values = json.loads(base64.urlsafe_b64decode(cursor))
            require_storable(values, "the cursor")
            columns = zip(self._columns.items(), values, strict=True)
            return {name: _checked(value, kind) for (name, kind), value in columns}
        except (ValueError, TypeError, RecursionError):
            raise wrong_filter("cursor", "is not one that a page gave") from None


def wrong_filter(name: str, problem: str, *within: int) -> InvalidInput:
    return InvalidInput("the filter is wrong", [Problem((name, *within), problem)])


def _checked(value: Any, kind: Any) -> Any:
    if kind is datetime:
        return datetime.fromisoformat(value)
    if type(value) is not kind or (kind is int and abs(value) >= 2**63):
        raise ValueError(value)
    return value
