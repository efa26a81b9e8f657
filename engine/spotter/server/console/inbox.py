"""The Inbox page, and what can be done to an item."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import Depends, Path, Response

from spotter.errors import NotFound
from spotter.paging import Row
from spotter.server.access import Access, StudioId
from spotter.server.console.forms import among, refused
from spotter.server.console.routing import page_router
from spotter.server.console.screen import PAGE_SIZE, InStudio, Screen
from spotter.server.console.wording import Names, Titles
from spotter.server.database import Api, Conn

router = page_router(Access.STUDIO, "/studios/{studioId}")


def _item(
    studio_id: StudioId,
    id: Annotated[int, Path(alias="itemId", ge=1, lt=2**63)],
    conn: Conn,
    spotter: Api,
) -> Row:
    return spotter.get_item(conn, studio_id, id)


Item = Annotated[Row, Depends(_item)]


@router.get("/inbox")
def inbox(
    screen: InStudio,
    studio_id: StudioId,
    conn: Conn,
    spotter: Api,
    coach: str = "",
    type: str = "",
    status: Literal["open", "snoozed"] = "open",
    cursor: str | None = None,
) -> Response:
    filters: dict[str, Any] = {"coach_id": coach or None, "type": type or None}
    coaches = spotter.find_coaches(conn, studio_id)
    return screen.show(
        "inbox.html",
        cards=spotter.cards(
            conn, studio_id, **filters, status=status, limit=PAGE_SIZE, cursor=cursor
        ),
        counts={
            each: spotter.count_items(conn, studio_id, **filters, statuses=each)
            for each in ("open", "snoozed")
        },
        coaches=Names.of(each for each in coaches if each["active"]),
        names=Names.of(coaches),
        titles=Titles.of(spotter.catalogue(conn)),
        coach=coach,
        type=type,
        status=status,
    )


@router.post("/items/{itemId}/close")
def close(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    with screen.form.marking(among("note")):
        spotter.close_item(conn, item["studio_id"], item["id"], **_by(screen))
        reopen = screen.at("items", item["id"], "reopen")
        return screen.go(screen.back(screen.at("inbox")), "Closed.", reopen=reopen)
    return close_form(screen, item, conn, spotter)


@router.get("/items/{itemId}/close")
def close_form(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    return _sheet(screen, item, conn, spotter, action="close")


@router.post("/items/{itemId}/reopen")
def reopen(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    spotter.reopen_item(conn, item["studio_id"], item["id"], actor=screen.actor)
    return _done(screen, "It is open again.")


@router.get("/items/{itemId}/snooze")
def snooze_form(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    screen.form.values.setdefault("days", ["1"])
    return _sheet(screen, item, conn, spotter, action="snooze")


@router.post("/items/{itemId}/snooze")
def snooze(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    with screen.form.marking(among("until", "note")):
        if not (until := screen.form.morning(screen.clock.zone)):
            raise refused("until", "choose a date")
        spotter.snooze_item(conn, item["studio_id"], item["id"], until, **_by(screen))
        return _done(screen, f"Snoozed until {screen.clock.day(until)}.")
    return snooze_form(screen, item, conn, spotter)


@router.get("/items/{itemId}/reassign")
def reassign_form(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    if screen.request.method == "GET":
        screen.form.values["coaches"] = item["owner_ids"]
    coaches = [each for each in spotter.find_coaches(conn, item["studio_id"]) if each["active"]]
    return _sheet(screen, item, conn, spotter, action="reassign", coaches=coaches)


@router.post("/items/{itemId}/reassign")
def reassign(screen: InStudio, item: Item, conn: Conn, spotter: Api) -> Response:
    form = screen.form
    with form.marking(among("coaches", "note")):
        chosen = [] if form.text("by_rule") else form.all("coaches")
        if not chosen and not form.text("by_rule"):
            raise refused("coaches", "choose at least one coach")
        try:
            spotter.reassign_item(conn, item["studio_id"], item["id"], chosen, **_by(screen))
        except NotFound:
            raise refused("coaches", "one of them is no longer a coach here") from None
        return _done(screen, "Reassigned.")
    return reassign_form(screen, item, conn, spotter)


def _sheet(screen: Screen, item: Row, conn: Conn, spotter: Api, **values: Any) -> Response:
    name = None
    with suppress(NotFound):
        name = spotter.get_client(conn, item["studio_id"], item["client_id"])["name"]
    return screen.show("item.html", item=item, name=name or item["client_id"], **values)


def _by(screen: Screen) -> dict[str, Any]:
    return {"actor": screen.actor, "note": screen.form.text("note").strip() or None}


def _done(screen: Screen, notice: str) -> Response:
    return screen.go(screen.back(screen.at("inbox")), notice)
