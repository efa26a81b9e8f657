"""Reading and changing inbox items, through the view and functions that any client can use."""

from datetime import datetime
from typing import Any, TypedDict, Unpack

from spotter.arguments import Key, OneOrMany, texts
from spotter.coaching.inbox import listing
from spotter.coaching.inbox.calls import ask
from spotter.coaching.library.catalogue import canonical
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import InvalidInput, NotFound, Problem
from spotter.paging import Page, Row
from spotter.runtime.calls import Call
from spotter.runtime.payloads import dumps


class Filters(TypedDict, total=False):
    coach_id: Key | None
    client_id: Key | None
    type: str | None
    statuses: OneOrMany


class By(TypedDict, total=False):
    """Who makes a change and why, for the item's history."""

    actor: Key | None
    note: str | None


def inbox(
    studio_id: Key,
    *,
    limit: int | None = None,
    cursor: str | None = None,
    **filters: Unpack[Filters],
) -> Call[Page]:
    """Rows of `spotter.inbox`, the most urgent first. By default, the open ones."""
    return listing.list_items(limit=limit, cursor=cursor, **_filters(studio_id, filters))


def count_items(studio_id: Key, **filters: Unpack[Filters]) -> Call[int]:
    return int((yield from item_counts(studio_id, **filters))["total"])


def item_counts(studio_id: Key, **filters: Unpack[Filters]) -> Call[Row]:
    """The `total`, and the counts `by_status`, `by_type` and `by_priority`."""
    return listing.count_items(**_filters(studio_id, filters))


def get_item(studio_id: Key, id: int) -> Call[Row]:
    if not (
        found := (yield from ask(sql("coaching/inbox/inbox#item"), studio_id=studio_id, id=id))
    ):
        raise NotFound(f"studio {str(studio_id)!r} has no item {id}")
    return found[0]


def item_history(studio_id: Key, id: int) -> Call[list[Row]]:
    yield from get_item(studio_id, id)
    return (yield from ask(sql("coaching/inbox/inbox#history"), studio_id=studio_id, id=id))


def close_item(studio_id: Key, id: int, **by: Unpack[By]) -> Call[Row]:
    return _change("close", by, studio_id=studio_id, id=id)


def close_items(
    studio_id: Key, type: str | None = None, client_id: Key | None = None, **by: Unpack[By]
) -> Call[list[Row]]:
    """The live items of a type, of a trainee, or of both."""
    filters = {"type": type and canonical(type), "client_id": client_id}
    return ask(sql("coaching/inbox/inbox#close_many"), studio_id=studio_id, **filters, **_by(by))


def snooze_item(studio_id: Key, id: int, until: datetime, **by: Unpack[By]) -> Call[Row]:
    return _change("snooze", by, studio_id=studio_id, id=id, until=with_zone(until))


def reopen_item(studio_id: Key, id: int, **by: Unpack[By]) -> Call[Row]:
    return _change("reopen", by, studio_id=studio_id, id=id)


def reassign_item(studio_id: Key, id: int, coach_ids: OneOrMany, **by: Unpack[By]) -> Call[Row]:
    """With no coaches, the item follows its automation's rule again."""
    return _change("reassign", by, studio_id=studio_id, id=id, coach_ids=texts(coach_ids))


def add_item(
    studio_id: Key,
    client_id: Key,
    title: str,
    *,
    detail: str | None = None,
    priority: int = 2,
    coach_ids: OneOrMany = (),
    metadata: dict[str, Any] | None = None,
    **by: Unpack[By],
) -> Call[Row]:
    """A manual item. With no coaches, it goes to the trainee's."""
    return _change(
        "add",
        by,
        studio_id=studio_id,
        client_id=client_id,
        title=title,
        detail=detail,
        priority=priority,
        coach_ids=texts(coach_ids),
        metadata=_as_json(metadata or {}),
    )


def with_zone(until: datetime) -> datetime:
    if not isinstance(until, datetime) or until.tzinfo is None:
        raise InvalidInput("nothing was changed", [Problem(("until",), "needs a time zone")])
    return until


def _as_json(metadata: dict[str, Any]) -> str:
    require_storable(metadata, "the metadata")
    try:
        return dumps(metadata)
    except (TypeError, ValueError) as error:
        raise InvalidInput("nothing was changed", [Problem(("metadata",), str(error))]) from None


def _filters(studio_id: Key, given: Filters) -> dict[str, Any]:
    if studio_id is None:  # An unset variable must not list every studio's items.
        raise InvalidInput("the inbox needs a studio")
    usual = dict.fromkeys(Filters.__annotations__) | {"statuses": "OPEN"}
    return {**_known(usual, given), "studio_id": studio_id}


def _change(action: str, by: By, **values: Any) -> Call[Row]:
    [item] = yield from ask(sql(f"coaching/inbox/inbox#{action}"), **values, **_by(by))
    return item


def _by(given: By) -> dict[str, Any]:
    return _known(dict.fromkeys(By.__annotations__), given)


def _known(usual: dict[str, Any], given: Filters | By) -> dict[str, Any]:
    if unknown := sorted(given.keys() - usual.keys()):
        problem = f"unknown argument; the others are {', '.join(usual)}"
        raise InvalidInput("the call is wrong", [Problem((name,), problem) for name in unknown])
    return {**usual, **given}
