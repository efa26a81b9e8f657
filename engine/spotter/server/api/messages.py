"""Messages to trainees, and flow runs."""

from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import Query
from pydantic import Field

from spotter.coaching.fields import Id
from spotter.server.access import Access, StudioId, Who
from spotter.server.api.routing import (
    OF_A_STUDIO,
    Answer,
    Given,
    OfClient,
    OfType,
    Paged,
    Place,
    Time,
    in_studio,
    json_router,
)
from spotter.server.database import Api, Conn

router = json_router(Access.STUDIO, "Messages", OF_A_STUDIO)
operator_router = json_router(Access.PLATFORM, "Messages", OF_A_STUDIO)

MessageStatus = Literal["pending", "sent", "failed", "dropped"]
RunStatus = Literal["running", "completed", "cancelled"]
_WITH_STATUS = Query(description="Only those with this status.")
_NOTE = "Only a platform token is shown an error here."


class Message(Answer):
    id: UUID
    studio_id: str
    client_id: str
    trigger_type: str
    body: str
    status: MessageStatus
    note: str | None = Field(description=f"Why it waits, or was not sent. {_NOTE}")
    attempts: int
    created_at: Time
    send_after: Time
    held_until: Time | None = Field(description="The end of its hold, if it is part of a surge.")
    finished_at: Time | None


class MessagePage(Paged):
    messages: list[Message]


class FlowRun(Answer):
    id: str
    studio_id: str
    client_id: str
    type: str
    entity_key: str
    status: RunStatus
    node: str | None = Field(description="The node that it waits at.")
    note: str | None = Field(description=f"Why it was cancelled. {_NOTE}")
    started_at: Time
    due_at: Time | None
    finished_at: Time | None


class FlowRunPage(Paged):
    flow_runs: list[FlowRun]


class ChosenMessages(Given):
    """With neither field, it means all of the studio's."""

    type: Id | None = None
    client_id: Id | None = None


class Changed(Answer):
    changed: int


@router.get("/messages", response_model=MessagePage)
def list_messages(
    studio: StudioId,
    place: Place,
    who: Who,
    spotter: Api,
    conn: Conn,
    client_id: OfClient = None,
    type: OfType = None,
    status: Annotated[MessageStatus | None, _WITH_STATUS] = None,
) -> Any:
    """The newest first."""
    page = spotter.messages(
        conn, studio, client_id=client_id, type=type, status=status, causes=who.is_platform, **place
    )
    return {"messages": in_studio(page, spotter, conn, studio), "next_cursor": page.next_cursor}


@router.get("/flow-runs", response_model=FlowRunPage)
def list_flow_runs(
    studio: StudioId,
    place: Place,
    who: Who,
    spotter: Api,
    conn: Conn,
    client_id: OfClient = None,
    type: OfType = None,
    status: Annotated[RunStatus | None, _WITH_STATUS] = None,
) -> Any:
    """The newest first."""
    page = spotter.flow_runs(
        conn, studio, client_id=client_id, type=type, status=status, causes=who.is_platform, **place
    )
    return {"flow_runs": in_studio(page, spotter, conn, studio), "next_cursor": page.next_cursor}


@router.post("/messages/cancel", response_model=Changed)
def cancel_messages(studio: StudioId, body: ChosenMessages, spotter: Api, conn: Conn) -> Any:
    """Drop those that are pending."""
    changed = spotter.cancel_messages(conn, studio, **dict(body))
    return {"changed": in_studio(changed, spotter, conn, studio)}


@operator_router.post("/messages/retry", response_model=Changed)
def retry_messages(studio: StudioId, body: ChosenMessages, spotter: Api, conn: Conn) -> Any:
    """Make due those that wait for a retry, or were given up in the last week."""
    changed = spotter.retry_messages(conn, studio, **dict(body))
    return {"changed": in_studio(changed, spotter, conn, studio)}


@operator_router.post("/messages/release", response_model=Changed)
def release_messages(studio: StudioId, body: ChosenMessages, spotter: Api, conn: Conn) -> Any:
    """Make due those that are held as part of a surge."""
    changed = spotter.release_messages(conn, studio, **dict(body))
    return {"changed": in_studio(changed, spotter, conn, studio)}
