"""What has happened: to one trainee, and to the items of each type."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any

from spotter.coaching.fates import hide_errors, without_errors
from spotter.coaching.inbox.calls import call
from spotter.coaching.inbox.listing import require_known_type
from spotter.coaching.library.catalogue import canonical
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.paging import Order, Page, Row, wrong_filter
from spotter.runtime.calls import run
from spotter.runtime.payloads import refusals

_NEWEST_FIRST = Order(at=datetime, step=int, id=int)
_MOST_DAYS = 3650
RUN_STATUSES = ("running", "completed", "cancelled")


def timeline(
    tx: Transaction,
    studio_id: str,
    client_id: str,
    limit: int | None,
    cursor: str | None,
    causes: bool,
) -> Page:
    def fetch(**place: Any) -> list[Row]:
        query = tx.query("coaching/inbox/timeline")
        with refusals(tx.conn):
            rows = query.rows(studio_id=studio_id, client_id=client_id, **place)
        return [row._asdict() for row in rows]

    page = _NEWEST_FIRST.page(fetch, limit, cursor)
    for entry in page:
        del entry["step"], entry["id"]
        if not causes and entry["kind"] in ("message", "flow"):
            finished = entry["change"] not in ("pending", "started")
            entry["note"] = without_errors(entry["note"], finished=finished)
    return page


def flow_runs(
    conn: Connection,
    studio_id: str | None = None,
    *,
    client_id: str | None = None,
    type: str | None = None,
    status: str | None = None,
    limit: int | None = None,
    cursor: str | None = None,
    causes: bool = True,
) -> Page:
    """Rows of `spotter.flow_runs`, each studio's newest first. `causes` is as in `why`."""
    type, status = type and canonical(type), status and status.lower()
    if status not in (None, *RUN_STATUSES):
        raise wrong_filter("status", f"must be one of {', '.join(RUN_STATUSES)}")
    chosen = {"studio_id": studio_id, "client_id": client_id, "type": type, "status": status}
    fetch = partial(call, conn, sql("coaching/flows/flows#list"), **chosen)
    page = Order(studio_id=str, id=int).page(fetch, limit, cursor)
    run(conn, require_known_type(type, page))
    if not causes:
        hide_errors(page)
    return page


def outcomes(tx: Transaction, studio_id: str, days: int) -> list[Row]:
    if not 1 <= days <= _MOST_DAYS:
        raise wrong_filter("days", f"must be from 1 to {_MOST_DAYS}")
    period = {"since": tx.now - timedelta(days), "until": tx.now}
    found = tx.query("coaching/inbox/outcomes").rows(studio_id=studio_id, **period)
    return [row._asdict() for row in found]
