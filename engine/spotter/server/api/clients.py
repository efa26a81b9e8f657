"""One trainee: why they have an item, their mutes, and erasing them."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import Field

from spotter.coaching.fields import Body, Ids
from spotter.server.access import Access, StudioId, Who
from spotter.server.api.fates import MessageFate
from spotter.server.api.routing import (
    OF_A_STUDIO,
    Answer,
    ClientId,
    Given,
    GivenTime,
    OfType,
    StoredObject,
    Time,
    json_router,
)
from spotter.server.database import Api, Conn

router = json_router(Access.STUDIO, "Trainees", OF_A_STUDIO + "/clients/{clientId}")
erasure_router = json_router(Access.PLATFORM, "Erasure", OF_A_STUDIO)


class Verdict(Answer):
    type: str
    matches: bool
    reason: str = Field(description="In English, for people.")
    block: int | None
    entity: str | None
    key: str | None = Field(description="The `autoKey` of the item that it has or would get.")
    status: str | None = Field(description="That of its latest item or flow run.")
    evidence: StoredObject | None
    threshold: float | None = Field(description="The one that the trainee was judged by.")
    unit: str | None = Field(description="The threshold's, if it is a time.")
    messages: list[MessageFate] = Field(description="Those of its episode.")


class Why(Answer):
    verdicts: list[Verdict] = Field(description="One for each block and entity of each type.")


class Mute(Answer):
    studio_id: str
    client_id: str
    types: list[str] | None = Field(description="Null means all.")
    messages_only: bool
    reason: str | None
    created_at: Time
    until: Time | None = Field(description="Null means for ever.")


class Mutes(Answer):
    mutes: list[Mute]


class NewMute(Given):
    until: GivenTime | None = Field(None, description="By default, for ever.")
    types: Ids | None = Field(None, description="By default, all.")
    messages_only: bool = Field(False, description="An opt-out: items and flows go on.")
    reason: Body | None = None


class Erased(Answer):
    erased: int = Field(description="How many records. 0 may mean a mistyped id.")


@router.get("/why", response_model=Why)
def explain_client(
    studio: StudioId, client: ClientId, who: Who, spotter: Api, conn: Conn, type: OfType = None
) -> Any:
    """For each type: whether the trainee matches, or what stops them."""
    return {"verdicts": spotter.why(conn, studio, client, type=type, causes=who.is_platform)}


@router.get("/mute", response_model=Mutes)
def list_mutes(studio: StudioId, client: ClientId, spotter: Api, conn: Conn) -> Any:
    """The mutes that are in force."""
    spotter.get_client(conn, studio, client)
    return {"mutes": spotter.mutes(conn, studio, client)}


@router.put("/mute", response_model=Mute)
def mute_client(studio: StudioId, client: ClientId, body: NewMute, spotter: Api, conn: Conn) -> Any:
    """It replaces a mute in force that has the same `types` and `messagesOnly`."""
    return spotter.mute_client(conn, studio, client, **dict(body))


@router.delete("/mute", response_model=Mutes)
def unmute_client(
    studio: StudioId,
    client: ClientId,
    spotter: Api,
    conn: Conn,
    keep_opt_out: Annotated[
        bool, Query(alias="keepOptOut", description="Leave those with `messagesOnly`.")
    ] = False,
) -> Any:
    """End the trainee's mutes. Gives those that it ended."""
    return {"mutes": spotter.unmute_client(conn, studio, client, keep_opt_out)}


@erasure_router.post("/clients/{clientId}/forget", response_model=Erased)
def forget_client(studio: StudioId, client: ClientId, spotter: Api, conn: Conn) -> Any:
    """Erase all that Spotter holds about a trainee. Delete them in your database first."""
    return {"erased": spotter.forget_client(conn, studio, client)}


@erasure_router.post("/forget", response_model=Erased)
def forget_studio(studio: StudioId, spotter: Api, conn: Conn) -> Any:
    """Erase all that Spotter holds about a studio. Delete it in your database first."""
    return {"erased": spotter.forget_studio(conn, studio)}
