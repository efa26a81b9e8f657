"""Seeing the messages, and steering their delivery."""

from functools import partial
from typing import Any

from spotter.coaching.fates import hide_errors
from spotter.coaching.inbox.calls import call
from spotter.coaching.inbox.listing import require_known_type
from spotter.coaching.library.catalogue import canonical
from spotter.coaching.studios import live_studios
from spotter.coaching.transaction import Database
from spotter.db.connection import BULK_SECONDS, Connection, atomic, deadline
from spotter.db.hosts import HostConnection
from spotter.db.templates import sql
from spotter.paging import Order, Page, Row, wrong_filter
from spotter.runtime.calls import run

STATUSES = ("pending", "sent", "failed", "dropped")
_NEWEST_FIRST = Order(place=int)


class Messages:
    """Each method joins the caller's transaction. A filter that is None lets everything through."""

    def messages(
        self,
        conn: HostConnection,
        studio_id: str | None = None,
        *,
        client_id: str | None = None,
        type: str | None = None,
        status: str | None = None,
        retrying: bool = False,
        limit: int | None = None,
        cursor: str | None = None,
        causes: bool = True,
    ) -> Page:
        """Rows of `spotter.messages`, the newest first. `retrying` ones have a failed attempt.

        A note's error can quote any studio's rows, so `causes=False` leaves it out.
        """
        status = None if status is None else str(status).lower()
        if status not in (None, *STATUSES):
            raise wrong_filter("status", f"must be one of {', '.join(STATUSES)}")
        chosen = (conn, "list", studio_id, type, client_id)
        fetch = partial(_on_chosen, *chosen, status=status, retrying=bool(retrying))
        page = _NEWEST_FIRST.page(fetch, limit, cursor)
        if not causes:
            hide_errors(page)
        return page

    def cancel_messages(
        self,
        conn: HostConnection,
        studio_id: str | None = None,
        *,
        type: str | None = None,
        client_id: str | None = None,
    ) -> int:
        """Drops those that are pending, and returns how many."""
        return _change(conn, "cancel", studio_id, type, client_id)

    def retry_messages(
        self,
        conn: HostConnection,
        studio_id: str | None = None,
        *,
        type: str | None = None,
        client_id: str | None = None,
    ) -> int:
        """Makes due those that wait for a retry, or were given up in the last week."""
        return _change(conn, "retry", studio_id, type, client_id)

    def release_messages(
        self,
        conn: HostConnection,
        studio_id: str | None = None,
        *,
        type: str | None = None,
        client_id: str | None = None,
    ) -> int:
        """Makes due those that are held as part of a surge. Quiet times still apply."""
        return _change(conn, "release", studio_id, type, client_id)

    def pause_messages(self, conn: HostConnection) -> Row:
        """Stops all delivery until `resume_messages`. Returns the `delivery_status`."""
        call(conn, sql("coaching/delivery/routes#pause"), route="messages")
        return self.delivery_status(conn)

    def resume_messages(self, conn: HostConnection) -> Row:
        """Also ends a rest that the receiver asked for. Returns the `delivery_status`."""
        call(conn, sql("coaching/delivery/routes#resume"), route="messages")
        return self.delivery_status(conn)

    def delivery_status(self, conn: HostConnection) -> Row:
        """`paused_at`, and `resting_until` for the receiver's Retry-After. Each may be None."""
        return call(conn, sql("coaching/delivery/routes#status"), route="messages")[0]


def _change(
    conn: Connection, name: str, studio_id: str | None, type: str | None, client_id: str | None
) -> int:
    with deadline(conn, BULK_SECONDS), atomic(conn):
        if count := int(_on_chosen(conn, name, studio_id, type, client_id)[0]["count"]):
            _on_chosen(conn, "look_again", studio_id, None, client_id)
    # A mistyped id must not pass for a studio with nothing to change.
    if not count and studio_id is not None and not Messages().messages(conn, studio_id, limit=1):
        with Database(conn).reading() as tx:
            live_studios(tx, [str(studio_id)])
    return count


def _on_chosen(
    conn: Connection,
    name: str,
    studio_id: str | None,
    type: str | None,
    client_id: str | None,
    **values: Any,
) -> list[Row]:
    type = None if type is None else canonical(str(type))
    statement = sql(f"coaching/delivery/controls#{name}")
    rows = call(conn, statement, studio_id=studio_id, type=type, client_id=client_id, **values)
    run(conn, require_known_type(type, rows))
    return rows
