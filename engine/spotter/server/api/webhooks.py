"""What workers POST to the host. It is here only so that the OpenAPI document describes it."""

from typing import Literal
from uuid import UUID

from fastapi import APIRouter
from pydantic import Field
from pydantic.alias_generators import to_camel

from spotter.server.api.items import ItemSummary, Resolution
from spotter.server.api.routing import Answer, Time

router = APIRouter(generate_unique_id_function=lambda route: to_camel(route.name))

_REPEATS = "The same as the header `webhook-id`. Use it to ignore a repeat."


class ChangedItem(ItemSummary):
    priority: int
    resolved_by: str | None
    resolution: Resolution | None


class ItemWebhook(Answer):
    id: UUID = Field(description=_REPEATS)
    type: Literal["item.opened", "item.closed", "item.reassigned"]
    timestamp: Time
    data: ChangedItem


class MessageWebhook(Answer):
    id: UUID = Field(description=_REPEATS)
    type: Literal["TRAINER_MESSAGE"]
    studio_id: str
    client_id: str
    body: str
    trigger_type: str


@router.post("item", status_code=204)
def receive_item_change(body: ItemWebhook) -> None:
    """Sent to SPOTTER_ITEMS_URL, signed by the Standard Webhooks convention. Answer any 2xx."""


@router.post("message", status_code=204)
def receive_message(body: MessageWebhook) -> None:
    """Sent to SPOTTER_PUSH_URL, signed by the Standard Webhooks convention. Answer any 2xx."""
