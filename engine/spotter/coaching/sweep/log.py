"""Reading the record of past sweeps."""

from datetime import datetime
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.paging import Order, Page, Row


def list_sweeps(
    conn: Connection,
    *,
    failed: bool | None = None,
    limit: int | None = 50,
    cursor: str | None = None,
) -> Page:
    """The newest first, each with its `steps` and its first `failures`."""
    return Order(id=int).page(lambda **at: _rows(conn, "list", failed=failed, **at), limit, cursor)


def sweep_times(
    conn: Connection,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    limit: int | None = None,
) -> list[Row]:
    """For each type, slowest first: its `seconds` at the `times` of the latest whole sweeps."""
    return _rows(conn, "times", since=since, until=until, limit=limit)


def _rows(conn: Connection, name: str, **values: Any) -> list[Row]:
    return [row._asdict() for row in sql(f"coaching/sweep/log#{name}").rows(conn, **values)]
