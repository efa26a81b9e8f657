"""Where messages go: a Python callable, or a signed webhook."""

import asyncio
import inspect
import json
import logging
import os
import pkgutil
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from spotter.errors import InvalidInput

_TIMEOUT_SECONDS = 10
_WEBHOOK_CONCURRENCY = 8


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
"""What delivers trainee messages: a callable, or its name as `module:function`."""


class Undelivered(Exception):
    """A failure whose text is known to hold no secret."""


@dataclass(frozen=True)
class Sender:
    send: Callable[[Message], object]
    concurrency: int = 1

    def attempt(self, message: Message) -> str | None:
        """Returns the error, if any. Only its class is kept: its text may quote a URL or a key."""
        try:
            if inspect.iscoroutine(result := self.send(message)):
                asyncio.run(result)
        except Undelivered as error:
            return str(error)
        except BaseException as error:  # Even a CancelledError must fail only this message.
            return f"the sender raised {type(error).__name__}"
        return None


def configured_sender(chosen: SenderChoice) -> Sender | None:
    """A callable or its `module:function` name, else the webhook in the environment, else None."""
    if chosen is not None:
        return Sender(_import(chosen) if isinstance(chosen, str) else chosen)
    if url := os.environ.get("SPOTTER_PUSH_URL"):
        return webhook(url, os.environ.get("SPOTTER_PUSH_SECRET", ""))
    return None


def webhook(url: str, secret: str) -> Sender:
    """POSTs JSON, signed by the Standard Webhooks convention. Any 2xx answer is a delivery."""
    import httpx
    from standardwebhooks import Webhook

    if (
        not re.fullmatch(r"(whsec_)?[A-Za-z0-9+/]{8,}={0,2}", secret)
        or len(secret.removeprefix("whsec_").rstrip("=")) % 4 == 1
    ):
        raise InvalidInput("SPOTTER_PUSH_SECRET must be set to base64, optionally led by whsec_")
    if not re.match(r"https?://[^/\s]", url):
        raise InvalidInput("SPOTTER_PUSH_URL must be an http:// or https:// URL")
    signer = Webhook(secret)
    try:
        client = httpx.Client(timeout=_TIMEOUT_SECONDS)
    except ImportError:
        raise InvalidInput("a SOCKS proxy is set, and needs: pip install 'httpx[socks]'") from None
    except (ValueError, httpx.InvalidURL):  # Their text quotes the proxy's URL.
        raise InvalidInput("HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is malformed") from None
    except OSError as error:
        raise InvalidInput(f"cannot read SSL_CERT_FILE or SSL_CERT_DIR: {error}") from None
    logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each URL, with any token in it.

    def send(message: Message) -> None:
        now = datetime.now(UTC)
        payload = json.dumps(
            {
                "id": message.id,
                "type": message.type,
                "studioId": message.studio_id,
                "clientId": message.client_id,
                "body": message.body,
                "triggerType": message.trigger_type,
            },
            ensure_ascii=False,
        )
        headers = {
            "content-type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signer.sign(message.id, now, payload),
        }
        response = client.post(url, content=payload.encode(), headers=headers)
        if not response.is_success:
            raise Undelivered(f"the webhook answered {response.status_code}")

    return Sender(send, _WEBHOOK_CONCURRENCY)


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
