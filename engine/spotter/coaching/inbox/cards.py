"""The inbox with one card for each trainee."""

from datetime import datetime
from typing import Any

from spotter.coaching.library.catalogue import canonical
from spotter.coaching.transaction import Transaction
from spotter.paging import Order, Page, Row, wrong_filter
from spotter.runtime.payloads import refusals

ITEMS_ON_A_CARD = 10

_MOST_URGENT_FIRST = Order(priority=int, since=datetime, client_id=str)


def cards(
    tx: Transaction,
    studio_id: str,
    *,
    coach_id: object,
    type: str | None,
    status: str,
    limit: int | None,
    cursor: str | None,
) -> Page:
    filters = {
        "studio_id": studio_id,
        "coach_id": None if coach_id is None else str(coach_id),
        "type": None if type is None else canonical(type),
        "status": status.upper(),
    }
    if filters["status"] not in ("OPEN", "SNOOZED"):
        raise wrong_filter("status", "must be OPEN or SNOOZED")
    if filters["type"] not in (None, *tx.library.item_types):
        raise wrong_filter("type", f"must be one of {', '.join(tx.library.item_types)}")

    def rows(name: str, **values: Any) -> list[Row]:
        with refusals(tx.conn):
            found = tx.query(f"coaching/inbox/cards#{name}").rows(**filters, **values)
        return [row._asdict() for row in found]

    page = _MOST_URGENT_FIRST.page(
        lambda **place: rows("page", most_items=ITEMS_ON_A_CARD, **place), limit, cursor
    )
    ids = [id for card in page for id in card["item_ids"]]
    items = {item["id"]: item for item in rows("items", ids=ids)}
    for card in page:
        card["items"] = [items[id] for id in card.pop("item_ids") if id in items]
    return page
