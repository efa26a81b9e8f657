"""Quiet time and caps on messages: each studio's, and the platform's."""

from typing import Annotated, Any

from fastapi import Query

from spotter.coaching.messages import policy
from spotter.server.access import Access, StudioId
from spotter.server.api.routing import OF_A_STUDIO, addressed, json_router
from spotter.server.database import Api, Conn

router = json_router(Access.STUDIO, "Messages", f"{OF_A_STUDIO}/message-policy")
platform_router = json_router(Access.PLATFORM, "Messages", "/v1/message-policy")

Effective = Annotated[
    bool, Query(description="False gives only the fields that were saved, with none inherited.")
]


class MessagePolicy(policy.MessagePolicy, defer_build=False):
    """A field that is left out is inherited. Null means no quiet time, or no cap.

    A time is written as `21:00`. A quiet day is a weekday, as `saturday`, or a date.
    """

    def of(self, studio_id: str | None) -> dict[str, Any]:
        return addressed(self.model_dump(by_alias=True, exclude_unset=True), studioId=studio_id)


_AS_WRITTEN: dict[str, Any] = {
    "response_model": MessagePolicy,
    "response_model_exclude_unset": True,
}


@router.get("", **_AS_WRITTEN)
def get_message_policy(
    studio: StudioId, spotter: Api, conn: Conn, effective: Effective = True
) -> Any:
    """The policy in force: the studio's own fields, and the platform's for the rest."""
    return spotter.message_policy(conn, studio, effective=effective)


@router.put("", **_AS_WRITTEN)
def save_message_policy(studio: StudioId, body: MessagePolicy, spotter: Api, conn: Conn) -> Any:
    """Replace the studio's own fields. Gives the policy that is then in force."""
    spotter.get_studio(conn, studio)
    return spotter.save_message_policy(conn, body.of(studio))


@platform_router.get("", **_AS_WRITTEN)
def get_default_message_policy(spotter: Api, conn: Conn, effective: Effective = True) -> Any:
    """What a studio gets for each field that it has not set."""
    return spotter.message_policy(conn, effective=effective)


@platform_router.put("", **_AS_WRITTEN)
def save_default_message_policy(body: MessagePolicy, spotter: Api, conn: Conn) -> Any:
    """Replace the platform's policy. Gives the policy that is then in force."""
    return spotter.save_message_policy(conn, body.of(None))
