"""The event functions. Each call is a transaction of its own, so send it after your commit."""

from typing import Annotated, Any

from fastapi import Path
from pydantic import AfterValidator, Field

from spotter.coaching.events import handling
from spotter.coaching.events.functions import EVENTS
from spotter.coaching.fields import Id
from spotter.server.access import Access, StudioId
from spotter.server.api.fates import Fates
from spotter.server.api.items import ItemSummary
from spotter.server.api.routing import OF_A_STUDIO, Answer, Given, json_router
from spotter.server.database import Api, Conn

router = json_router(Access.PLATFORM, "Events", f"{OF_A_STUDIO}/events")


class Outcome(Answer):
    items: list[ItemSummary] = Field(description="Those that it raised.")
    raised: int
    reopened: int
    closed: int
    reassigned: int
    runs: int
    messages: int
    message_fates: Fates
    queued: bool = Field(description="All or part of the work was left to a worker.")
    errors: list[str] = Field(description="Why, unless the studio was only busy.")


class Subject(Given):
    id: Id


class CustomEvent(Given):
    client_id: Id
    entity: Id = Field(description="What it is about. Each entity raises its items once.")
    evidence: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None


def _answer(outcome: handling.Outcome) -> dict[str, Any]:
    return vars(outcome) | {"message_fates": outcome.fates.as_json()}


def _add_route(name: str) -> None:
    def call(studio: StudioId, body: Subject, spotter: Api, conn: Conn) -> Any:
        return _answer(getattr(spotter, name)(conn, studio, body.id))

    description = f"`id` is that of a row of the source `{EVENTS[name].subjects}`."
    router.post(f"/{name}", name=name, response_model=Outcome, description=description)(call)


def _in_capitals(name: str) -> str:
    if name != name.upper():
        raise ValueError(f"must be {', '.join(EVENTS)}, or a type of your own in capitals")
    return name


for _name in EVENTS:
    _add_route(_name)


@router.post("/{type}", response_model=Outcome)
def raise_event(
    studio: StudioId,
    type: Annotated[
        str,
        Path(description="A type of your own with `swept = false`, in capitals."),
        AfterValidator(_in_capitals),
    ],
    body: CustomEvent,
    spotter: Api,
    conn: Conn,
) -> Any:
    """Raise a custom event. Repeating it does nothing more."""
    return _answer(spotter.raise_event(conn, studio, type, **dict(body)))
