"""The inbox."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from fastapi import Depends, Path, Query
from pydantic import AfterValidator, Field

from spotter.coaching.fields import Body, Id, Ids, Name
from spotter.field_types import whole, word
from spotter.server.access import Access, StudioId, Who
from spotter.server.api.routing import (
    OF_A_STUDIO,
    Answer,
    Given,
    GivenTime,
    OfClient,
    OfType,
    Paged,
    Place,
    StoredObject,
    Time,
    in_studio,
    json_router,
)
from spotter.server.database import Api, Conn
from spotter.server.failures import NOT_BLANK, SERIAL

router = json_router(Access.STUDIO, "Items", f"{OF_A_STUDIO}/items")

Status = Literal["OPEN", "SNOOZED", "DONE"]
Resolution = Literal["recovered", "passed", "ineligible", "deleted", "settings", "coach"]
ItemId = Annotated[str, Path(alias="itemId", pattern=SERIAL, description="The item's `id`.")]


class ItemSummary(Answer):
    id: str
    studio_id: str
    client_id: str
    type: str = Field(description="A type of the catalogue, or MANUAL.")
    auto_key: str | None = Field(description="Unique in the studio. Null for a manual item.")
    title: str
    owner_ids: list[str] = Field(description="The coaches who see it.")


class Item(ItemSummary):
    source: Literal["auto", "manual"]
    detail: str | None
    priority: int = Field(description="From 1, the most urgent, to 3.")
    status: Status
    coach_id: str | None = Field(description="The first of `ownerIds`.")
    evidence: StoredObject = Field(description="The figures that the rule found.")
    metadata: StoredObject = Field(description="Ids and names to link to.")
    entity: str | None = Field(description="What it is about: the trainee, a video, a form.")
    block: int | None = Field(description="The `ordinal` of the block that raised it.")
    episode: int | None = Field(description="Which of the entity's lapses it is for.")
    node: str | None = Field(description="The node of the flow that raised it.")
    created_at: Time
    updated_at: Time
    snoozed_until: Time | None
    resolved_at: Time | None
    resolved_by: str | None = Field(description="`auto`, `coach` or `settings`.")
    resolution: Resolution | None = Field(description="Why it closed.")


class ItemPage(Paged):
    items: list[Item]


class ClosedItems(Answer):
    closed: int


class ItemCounts(Answer):
    total: int
    by_status: dict[str, int]
    by_type: dict[str, int]
    by_priority: dict[str, int]


class Change(Answer):
    at: Time
    change: Literal["closed", "reopened", "snoozed", "woken", "reassigned"]
    actor: str | None = Field(description="Null for the engine, and for a token with no `sub`.")
    note: str | None
    old_owner_ids: list[str] | None = Field(description="Null unless the change moved the item.")
    new_owner_ids: list[str] | None


class History(Answer):
    changes: list[Change] = Field(description="The oldest first.")


class Noted(Given):
    note: Body | None = Field(None, description="Why, for the item's history.")


class NewItem(Noted):
    client_id: Id
    title: Annotated[Name, Field(pattern=NOT_BLANK)]
    detail: Body | None = None
    priority: Annotated[int, Field(ge=1, le=3), whole] = 2
    coach_ids: Ids = Field(default_factory=list, description="By default, the trainee's coaches.")
    metadata: dict[str, Any] | None = Field(None, description="At most 64 kB.")


def _in_the_future(time: datetime) -> datetime:
    if time <= datetime.now(UTC):
        raise ValueError("must be in the future")
    return time


class Snooze(Noted):
    until: Annotated[GivenTime, AfterValidator(_in_the_future)]


class Reassignment(Noted):
    coach_ids: Ids = Field(description="With none, the item follows its rule again.")


class ItemsToClose(Noted):
    """Give a type, a trainee or both."""

    type: Id | None = None
    client_id: Id | None = None


async def _filters(
    coach_id: Annotated[
        str | None, Query(alias="coachId", description="Only those that this coach owns.")
    ] = None,
    client_id: OfClient = None,
    type: OfType = None,
    status: Annotated[
        list[Annotated[Status, word(str.upper)]],
        Query(description="Repeat it for several."),
    ] = ["OPEN"],  # noqa: B006  FastAPI copies it.
) -> dict[str, Any]:
    return {"coach_id": coach_id, "client_id": client_id, "type": type, "statuses": status}


Filters = Annotated[dict[str, Any], Depends(_filters)]


@router.get("", response_model=ItemPage)
def list_items(studio: StudioId, filters: Filters, place: Place, spotter: Api, conn: Conn) -> Any:
    """The most urgent first, then the oldest. Items that close between pages shift no other."""
    page = in_studio(spotter.inbox(conn, studio, **filters, **place), spotter, conn, studio)
    return {"items": page, "next_cursor": page.next_cursor}


@router.get("/counts", response_model=ItemCounts)
def count_items(studio: StudioId, filters: Filters, spotter: Api, conn: Conn) -> Any:
    """How many items the same filters would list."""
    counts = spotter.item_counts(conn, studio, **filters)
    in_studio(counts["total"], spotter, conn, studio)
    return counts


@router.post("", response_model=Item, status_code=201)
def add_item(studio: StudioId, body: NewItem, who: Who, spotter: Api, conn: Conn) -> Any:
    """A manual item, which no sweep closes."""
    return spotter.add_item(conn, studio, actor=who.actor, **dict(body))


@router.post("/close", response_model=ClosedItems)
def close_items(studio: StudioId, body: ItemsToClose, who: Who, spotter: Api, conn: Conn) -> Any:
    """Close the live items of a type, of a trainee, or of both."""
    closed = spotter.close_items(conn, studio, actor=who.actor, **dict(body))
    return {"closed": in_studio(len(closed), spotter, conn, studio)}


@router.get("/{itemId}", response_model=Item)
def get_item(studio: StudioId, id: ItemId, spotter: Api, conn: Conn) -> Any:
    """One item, whatever its status."""
    return spotter.get_item(conn, studio, int(id))


@router.get("/{itemId}/history", response_model=History)
def get_item_history(studio: StudioId, id: ItemId, spotter: Api, conn: Conn) -> Any:
    """Who did what to the item."""
    return {"changes": spotter.item_history(conn, studio, int(id))}


@router.post("/{itemId}/close", response_model=Item)
def close_item(
    studio: StudioId, id: ItemId, who: Who, spotter: Api, conn: Conn, body: Noted | None = None
) -> Any:
    """It stays closed for the rest of its episode."""
    return spotter.close_item(conn, studio, int(id), actor=who.actor, **dict(body or ()))


@router.post("/{itemId}/snooze", response_model=Item)
def snooze_item(
    studio: StudioId, id: ItemId, body: Snooze, who: Who, spotter: Api, conn: Conn
) -> Any:
    """Hide a live item until a time."""
    return spotter.snooze_item(conn, studio, int(id), actor=who.actor, **dict(body))


@router.post("/{itemId}/reopen", response_model=Item)
def reopen_item(
    studio: StudioId, id: ItemId, who: Who, spotter: Api, conn: Conn, body: Noted | None = None
) -> Any:
    """Wake a snoozed item, or reopen a closed one. Refused once a later episode exists."""
    return spotter.reopen_item(conn, studio, int(id), actor=who.actor, **dict(body or ()))


@router.post("/{itemId}/reassign", response_model=Item)
def reassign_item(
    studio: StudioId, id: ItemId, body: Reassignment, who: Who, spotter: Api, conn: Conn
) -> Any:
    """Give the item to these coaches."""
    return spotter.reassign_item(conn, studio, int(id), actor=who.actor, **dict(body))
