"""What becomes of messages, as a preview, an event and `why` report it."""

from typing import Annotated, Literal

from pydantic import Field

from spotter.server.api.routing import Answer


class Fate(Answer):
    fate: Literal["send", "held", "dropped", "sent", "failed"]
    reason: str | None
    until: str | None = Field(description="The end of a hold, on the trainee's clock.")
    remedy: str | None = Field(description="The setting or command that changes it.")


class CountedFate(Fate):
    count: int


class MessageFate(Fate):
    body: str


Fates = Annotated[list[CountedFate], Field(description="The messages, by what becomes of them.")]
