"""Settings, and the catalogue that says what they may hold."""

from typing import Annotated, Any, Literal

from fastapi import Depends, Header, Response
from pydantic import BeforeValidator, Field, RootModel

from spotter.coaching.library.catalogue import canonical
from spotter.coaching.settings.saving import Saved
from spotter.coaching.settings.versions import Versioned
from spotter.server.access import Access, StudioId
from spotter.server.api.fates import Fates
from spotter.server.api.routing import OF_A_STUDIO, Answer, TypeName, addressed, json_router
from spotter.server.database import Api, Conn
from spotter.server.failures import Mistake

router = json_router(Access.STUDIO, "Automations", f"{OF_A_STUDIO}/automations")
catalogue_router = json_router(Access.ANY_TOKEN, "Automations", "/v1/catalogue")

Warnings = Annotated[
    list[Annotated[Mistake, BeforeValidator(Mistake.of)]],
    Field(description="What was accepted, but is unlikely to do what was meant."),
]
Notices = Annotated[list[str], Field(description="What is worth telling whoever saves this.")]
_TAGGED: dict[int | str, dict[str, Any]] = {
    200: {"headers": {"ETag": {"description": "For `If-Match`.", "schema": {"type": "string"}}}}
}


class Automation(RootModel[dict[str, Any]]):
    """Passed on as it is: the save checks it, and the OpenAPI document has the save's schema."""


class ListedAutomation(Answer):
    automation: Automation
    etag: str = Field(description="For `If-Match`.")
    saved: bool = Field(description="False if the studio has only the type's defaults.")


class AutomationList(Answer):
    automations: list[ListedAutomation]


class Resettled(Answer):
    closed: int = Field(description="Live items that closed, since their block is gone.")
    reassigned: int = Field(description="Live items that got other owners.")


class SavedAutomation(Resettled):
    automation: Automation
    warnings: Warnings
    notices: Notices


class DeletedAutomation(Resettled):
    deleted: int = Field(description="1, or 0 if the studio had only the defaults.")


class CoachLoad(Answer):
    coach_id: str
    before: int
    after: int


class MessageSample(Answer):
    client_id: str
    body: str = Field(description="With its placeholders filled in.")
    fate: Literal["send", "held", "dropped"] | None = Field(
        description="Null if it only shows how the text would read, and is not to be sent."
    )


class Preview(Answer):
    raised: int
    reopened: int
    closed: int
    reassigned: int
    runs: int
    messages: int = Field(description="Those that would be sent, now or after a hold.")
    message_fates: Fates
    message_samples: list[MessageSample] = Field(description="At most three.")
    coaches: list[CoachLoad] = Field(description="Each coach's live items.")
    warnings: Warnings
    notices: Notices


class Range(Answer):
    minimum: float
    maximum: float
    above_minimum: bool = Field(description="The minimum itself is not allowed.")
    whole: bool


class TriggerType(Answer):
    type: str
    title: dict[str, str] = Field(description="By language.")
    description: str
    swept: bool = Field(description="False if an event raises it.")
    priority: int
    measure: Literal["span", "days_ahead", "delay", "percent", "rating", "number", "none"]
    units: list[str] = Field(description="What `thresholdUnit` may be.")
    range: Range | None = Field(description="That of `thresholdValue`, in the default unit.")
    defaults: dict[str, Any] = Field(description="What a studio with no settings gets.")
    fields: list[str] = Field(description="The fields of an automation that apply.")
    block_fields: list[str] = Field(description="Those that a block may set.")
    placeholders: list[str] = Field(description="The names that a message may use.")
    sources: list[str]
    absent_sources: list[str]
    disabled: bool = Field(description="It is stopped for the whole platform.")
    available: bool = Field(description="It is not disabled, and has the sources that it needs.")


class Catalogue(Answer):
    types: list[TriggerType]


async def _version(
    if_match: Annotated[
        str | None, Header(description="The `ETag` last read. If it is stale, nothing is saved.")
    ] = None,
) -> str | None:
    # A proxy that compresses an answer marks its tag as weak.
    return None if if_match in (None, "*") else str(if_match).removeprefix("W/").strip('"')


async def _settings(studio: StudioId, type: TypeName, body: Automation) -> dict[str, Any]:
    if isinstance(written := body.root.get("type"), str):
        body.root["type"] = canonical(written)
    return addressed(body.root, studioId=studio, type=canonical(type))


IfVersion = Annotated[str | None, Depends(_version)]
Settings = Annotated[dict[str, Any], Depends(_settings)]


@catalogue_router.get("", response_model=Catalogue)
def get_catalogue(spotter: Api, conn: Conn) -> Any:
    """Each trigger type, with all that a settings form needs."""
    return {"types": spotter.catalogue(conn)}


@router.get("", response_model=AutomationList)
def list_automations(studio: StudioId, spotter: Api, conn: Conn) -> Any:
    """One for each type, whether or not the studio has saved it."""
    return {
        "automations": [
            {"automation": each.document, "etag": _etag(each), "saved": each.saved}
            for each in spotter.list_automations(conn, studio)
        ]
    }


@router.get("/{type}", response_model=Automation, responses=_TAGGED)
def get_automation(
    studio: StudioId, type: TypeName, response: Response, spotter: Api, conn: Conn
) -> Any:
    """The settings as they were saved, in the form that `PUT` takes."""
    found = spotter.get_automation(conn, studio, type)
    response.headers["ETag"] = _etag(found)
    return found.document


@router.put("/{type}", response_model=SavedAutomation, responses=_TAGGED)
def save_automation(
    settings: Settings, version: IfVersion, response: Response, spotter: Api, conn: Conn
) -> Any:
    """Replace the settings. Live items are renamed and reassigned at once."""
    studio, type = settings["studioId"], settings["type"]
    saved = spotter.save_automation(conn, studio, type, settings, if_version=version)
    return _saved(saved, response)


@router.patch("/{type}", response_model=SavedAutomation, responses=_TAGGED)
def update_automation(
    changes: Settings, version: IfVersion, response: Response, spotter: Api, conn: Conn
) -> Any:
    """Change only the given fields (RFC 7396). A null removes one, and a list is replaced whole."""
    studio, type = changes["studioId"], changes["type"]
    saved = spotter.update_automation(conn, studio, type, changes, if_version=version)
    return _saved(saved, response)


@router.delete("/{type}", response_model=DeletedAutomation)
def delete_automation(
    studio: StudioId, type: TypeName, version: IfVersion, spotter: Api, conn: Conn
) -> Any:
    """Return the studio to the type's defaults."""
    return spotter.delete_automations(conn, studio, type, if_version=version)


@router.post("/{type}/preview", response_model=Preview)
def preview_automation(settings: Settings, spotter: Api, conn: Conn) -> Any:
    """What a `PUT` of these settings, and the sweep after it, would do. It writes nothing."""
    studio, type = settings["studioId"], settings["type"]
    return spotter.preview_automation(conn, studio, type, settings)


def _saved(saved: Saved, response: Response) -> Any:
    assert saved.automation is not None
    response.headers["ETag"] = _etag(saved.automation)
    return {**vars(saved), "automation": saved.automation.document}


def _etag(found: Versioned) -> str:
    return f'"{found.version}"'
