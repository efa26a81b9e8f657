"""Telling the host of each item that opens, closes or gets other owners."""

import os
from datetime import UTC
from typing import Any

from spotter.coaching.delivery.outbox import StudioOutbox
from spotter.coaching.delivery.rota import Rota
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.sending.route import Claimer, Contended, Parcel, Route, Wish

_QUERIES = "coaching/delivery/items#"


class ItemOutbox(StudioOutbox):
    route = "items"

    def __init__(self) -> None:
        self._rota = Rota(f"{_QUERIES}studios", f"{_QUERIES}changes")

    @property
    def claimers(self) -> list[Claimer]:
        return [self._claim_next]

    def _claim_next(self, conn: Connection, wish: Wish) -> list[Parcel] | None:
        if not self.any_due(conn, wish.now):
            return None
        with self._claiming(conn, wish) as tx:
            rows = self._rota.take(tx, wish.room, wish.held)
            if not rows and self._rota.contended:
                raise Contended
            return self._claim(tx, wish, ((row, row, False) for row in rows)) or None


def configured_route(conn: Connection, concurrency: int | None) -> Route | None:
    """The webhook in the environment, if there is one. It is switched on for the whole platform."""
    if not (url := os.environ.get("SPOTTER_ITEMS_URL")):
        return None
    from spotter.runtime.sending.webhook import Webhook

    webhook = Webhook("SPOTTER_ITEMS", url, os.environ.get("SPOTTER_ITEMS_SECRET", ""), _payload)
    switch_on(conn)
    return Route(ItemOutbox.route, ItemOutbox(), webhook.sender(concurrency))


def switch_on_if_configured(conn: Connection) -> None:
    """For `migrate`, so that nothing is missed before the first worker starts."""
    if os.environ.get("SPOTTER_ITEMS_URL"):
        switch_on(conn)


def switch_on(conn: Connection) -> None:
    sql(f"{_QUERIES}switch_on").run(conn)


def switch_off(conn: Connection) -> int:
    """Returns how many waiting changes it discarded."""
    return sql(f"{_QUERIES}switch_off").run(conn).rowcount


def status(conn: Connection) -> Any:
    return sql(f"{_QUERIES}status").row(conn)


def _payload(row: Any) -> dict[str, Any]:
    return {
        "id": row.id,
        "type": row.event.replace("inbox_item_", "item."),
        "timestamp": row.created_at.astimezone(UTC).isoformat(),
        "data": row.data | {"id": str(row.data["id"])},
    }
