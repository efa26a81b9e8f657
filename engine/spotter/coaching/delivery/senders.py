"""Where messages go: a Python callable, a signed webhook, or standard output."""

import os
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass

from spotter.errors import InvalidInput
from spotter.runtime.sending.sender import Sender
from spotter.terminal import printable


@dataclass(frozen=True)
class Message:
    id: str
    """The idempotency key: after a crash, a message may be delivered again with the same id."""
    studio_id: str
    client_id: str
    body: str
    trigger_type: str
    type: str = "TRAINER_MESSAGE"


SenderChoice = str | Callable[[Message], object] | None
"""What delivers trainee messages: a callable, its name as `module:function`, or "print"."""


def configured_sender(chosen: SenderChoice, concurrency: int | None = None) -> Sender | None:
    """The one chosen, else the webhook in the environment, else None."""
    if isinstance(chosen, str):
        return Sender.of(_print if chosen == "print" else _import(chosen), concurrency)
    if chosen is not None:
        return Sender.of(chosen, concurrency)
    if url := os.environ.get("SPOTTER_PUSH_URL"):
        return webhook(url, os.environ.get("SPOTTER_PUSH_SECRET", ""), concurrency)
    return None


def webhook(url: str, secrets: str, concurrency: int | None = None) -> Sender:
    from spotter.runtime.sending.webhook import Webhook

    return Webhook("SPOTTER_PUSH", url, secrets, _payload).sender(concurrency)


def _payload(message: Message) -> dict[str, str]:
    return {
        "id": message.id,
        "type": message.type,
        "studioId": message.studio_id,
        "clientId": message.client_id,
        "body": message.body,
        "triggerType": message.trigger_type,
    }


def _print(message: Message) -> None:
    line = f"To {message.client_id} of {message.studio_id} ({message.trigger_type}): {message.body}"
    sys.stdout.write(f"{printable(line)}\n")
    sys.stdout.flush()


def _import(name: str) -> Callable[[Message], object]:
    if "" not in sys.path:
        sys.path.append("")  # The working directory, where a host's own module usually is.
    try:
        found: Callable[[Message], object] = pkgutil.resolve_name(name)
    except Exception as error:
        raise InvalidInput(f"cannot load the sender {name!r}: {error}") from None
    if not callable(found):
        raise InvalidInput(f"the sender {name!r} is not callable; name it as module:function")
    return found
