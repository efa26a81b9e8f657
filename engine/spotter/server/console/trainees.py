"""Finding a trainee, their page, and their mutes."""

from contextlib import suppress
from typing import Annotated

from fastapi import Path, Response

from spotter.errors import NotFound
from spotter.server.access import Access, StudioId
from spotter.server.console.forms import among
from spotter.server.console.routing import page_router
from spotter.server.console.screen import PAGE_SIZE, InStudio
from spotter.server.console.wording import Names, Titles
from spotter.server.database import Api, Conn

router = page_router(Access.STUDIO, "/studios/{studioId}/trainees")
ClientId = Annotated[str, Path(alias="clientId")]
_MUTED = (
    "Muted. Items that a sweep raised close soon. "
    "Those that were snoozed, reopened, added by hand or raised by an event stay."
)


@router.get("")
def find(
    screen: InStudio,
    studio_id: StudioId,
    conn: Conn,
    spotter: Api,
    search: str = "",
    cursor: str | None = None,
) -> Response:
    return screen.show(
        "trainees.html",
        found=spotter.find_clients(conn, studio_id, search=search, limit=PAGE_SIZE, cursor=cursor),
        names=Names.of(spotter.find_coaches(conn, studio_id)),
        search=search,
    )


@router.get("/{clientId}")
def trainee(
    screen: InStudio,
    studio_id: StudioId,
    client_id: ClientId,
    conn: Conn,
    spotter: Api,
    cursor: str | None = None,
) -> Response:
    timeline = spotter.timeline(
        conn, studio_id, client_id, limit=2 * PAGE_SIZE, cursor=cursor, causes=screen.is_platform
    )
    client, verdicts = None, []
    try:
        client = spotter.get_client(conn, studio_id, client_id)
    except NotFound:
        if not timeline:  # One whose row is gone may still have a past.
            raise
    with suppress(NotFound):
        verdicts = spotter.why(conn, studio_id, client_id, causes=screen.is_platform)
    catalogue = spotter.catalogue(conn)
    live = spotter.inbox(
        conn, studio_id, client_id=client_id, statuses=("OPEN", "SNOOZED"), limit=PAGE_SIZE
    )
    return screen.show(
        "trainee.html",
        client_id=client_id,
        client=client,
        live=live,
        owners=spotter.why_owners(conn, studio_id, client_id),
        verdicts=verdicts,
        timeline=timeline,
        mutes=spotter.mutes(conn, studio_id, client_id),
        names=Names.of(spotter.find_coaches(conn, studio_id)),
        titles=Titles.of(catalogue),
        kinds={each["type"]: each for each in catalogue},
    )


@router.get("/{clientId}/mute")
def mute_form(
    screen: InStudio, studio_id: StudioId, client_id: ClientId, conn: Conn, spotter: Api
) -> Response:
    screen.form.values = {"days": ["7"], "what": ["all"], **screen.form.values}
    return screen.show(
        "mute.html",
        client=spotter.get_client(conn, studio_id, client_id),
        types=[
            {"id": each["type"], "name": each["title"]["en"]} for each in spotter.catalogue(conn)
        ],
    )


@router.post("/{clientId}/mute")
def mute(
    screen: InStudio, studio_id: StudioId, client_id: ClientId, conn: Conn, spotter: Api
) -> Response:
    form = screen.form
    messages_only = form.text("what") == "messages"
    with form.marking(among("until", "types", "reason")):
        spotter.mute_client(
            conn,
            studio_id,
            client_id,
            until=form.morning(screen.clock.zone),
            types=form.all("types") or None,
            messages_only=messages_only,
            reason=form.text("reason").strip() or None,
        )
        said = "Their messages are stopped." if messages_only else _MUTED
        return screen.go(screen.at("trainees", client_id), said)
    return mute_form(screen, studio_id, client_id, conn, spotter)


@router.post("/{clientId}/unmute")
def unmute(
    screen: InStudio,
    studio_id: StudioId,
    client_id: ClientId,
    conn: Conn,
    spotter: Api,
    messages: bool = False,
) -> Response:
    """An opt-out is the trainee's own wish, so it outlasts a mute, and is ended apart."""
    spotter.unmute_client(conn, studio_id, client_id, keep_opt_out=not messages)
    said = "They can get messages again." if messages else "The mute has ended."
    return screen.go(screen.at("trainees", client_id), said)
