"""Finding the host's studios, trainees, coaches, forms and plans by name."""

import re
from collections.abc import Sequence
from typing import Any

from spotter.coaching.transaction import Transaction
from spotter.documents import require_storable
from spotter.errors import NotFound
from spotter.paging import Order, Page, Row, wrong_filter

_BY_NAME = Order(inexact=bool, sort_name=str, id=str)
_LONGEST_SEARCH = 255


def find(
    tx: Transaction,
    kind: str,
    studio_id: object,
    search: str = "",
    limit: int | None = None,
    cursor: str | None = None,
) -> Page:
    """Those whose name or id holds each word of `search`, in any letter case, by name."""
    require_storable(search, "the search")
    if len(search) > _LONGEST_SEARCH:
        raise wrong_filter("search", f"is longer than {_LONGEST_SEARCH} characters")
    patterns = ["%" + re.sub(r"[\\%_]", r"\\\g<0>", word) + "%" for word in search.split()]
    wanted = {"studio_id": str(studio_id), "search": search.strip(), "patterns": patterns}
    page = _BY_NAME.page(lambda **place: _rows(tx, kind, **wanted, **place), limit, cursor)
    for row in page:
        del row["inexact"], row["sort_name"]
    return page


def get_studio(tx: Transaction, studio_id: str) -> Row:
    if not (found := _rows(tx, "studio", studio_id=studio_id)):
        raise NotFound(f"there is no studio {studio_id!r}")
    return found[0]


def get_client(tx: Transaction, studio_id: str, client_id: str) -> Row:
    if not (found := _rows(tx, "client", studio_id=studio_id, client_id=client_id)):
        raise NotFound(f"studio {studio_id!r} has no trainee {client_id!r}")
    return found[0]


def name_clients(tx: Transaction, clients: Sequence[tuple[str, str]]) -> list[Row]:
    studio_ids, client_ids = ([str(pair[n]) for pair in clients] for n in (0, 1))
    return _rows(tx, "names", studio_ids=studio_ids, client_ids=client_ids)


def _rows(tx: Transaction, name: str, **values: Any) -> list[Row]:
    return [row._asdict() for row in tx.query(f"coaching/directory#{name}").rows(**values)]
