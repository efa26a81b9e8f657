"""What has happened: to one trainee, and to the items of each type."""

from datetime import datetime, timedelta
from functools import partial

from spotter.coaching.inbox.calls import call
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.paging import Order, Page, Row, wrong_filter

_NEWEST_FIRST = Order(at=datetime, step=int, id=int)
_MOST_DAYS = 3650


def timeline(
    conn: Connection,
    studio_id: str,
    client_id: str,
    *,
    limit: int | None = None,
    cursor: str | None = None,
) -> Page:
    """A trainee's items, messages, flow runs and mutes, with who did what, the newest first."""
    whose = {"studio_id": studio_id, "client_id": client_id}
    fetch = partial(call, conn, sql("coaching/inbox/timeline"), **whose)
    page = _NEWEST_FIRST.page(fetch, limit, cursor)
    for entry in page:
        del entry["step"], entry["id"]
    return page


def outcomes(tx: Transaction, studio_id: str, days: int) -> list[Row]:
    if not 1 <= days <= _MOST_DAYS:
        raise wrong_filter("days", f"must be from 1 to {_MOST_DAYS}")
    period = {"since": tx.now - timedelta(days), "until": tx.now}
    found = tx.query("coaching/inbox/outcomes").rows(studio_id=studio_id, **period)
    return [row._asdict() for row in found]
