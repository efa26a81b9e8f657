"""POSTing JSON by the Standard Webhooks convention."""

import asyncio
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

import httpx
from standardwebhooks import Webhook as Signer

from spotter.errors import InvalidInput
from spotter.runtime.sending.sender import ASYNC_CONCURRENCY, Sender, Undelivered

_LONGEST_RETRY_AFTER = 3600
_ASKING_FOR_A_REST = (429, 503)
_OVERLOADED = (429, 502, 504)
_GONE = 410

Payload = Callable[[Any], dict[str, Any]]
"""Makes the JSON body of what is sent. Its `id` is the `webhook-id`."""


class Webhook:
    def __init__(self, prefix: str, url: str, secrets: str, payload: Payload) -> None:
        """`prefix` starts the names of its two variables, for errors: no error quotes a value."""
        self._url, self._payload = _checked_url(prefix, url), payload
        self._signers = [_signer(prefix, secret) for secret in secrets.split() or [""]]
        try:
            # The caller has one deadline for the whole exchange, which a trickle cannot put off.
            self._new_client = partial(
                httpx.AsyncClient, verify=httpx.create_ssl_context(), timeout=None
            )
            self._new_client()
        except ImportError:
            raise InvalidInput(
                "a SOCKS proxy is set, and needs: pip install 'httpx[socks]'"
            ) from None
        except (ValueError, httpx.InvalidURL):  # Their text quotes the proxy's URL.
            raise InvalidInput(
                "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is malformed"
            ) from None
        except OSError as error:
            raise InvalidInput(f"cannot read SSL_CERT_FILE or SSL_CERT_DIR: {error}") from None
        logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each URL, tokens included.
        # A client for each request in flight: a shared one scans its whole pool for each.
        self._idle: defaultdict[object, list[httpx.AsyncClient]] = defaultdict(list)

    def sender(self, concurrency: int | None = None) -> Sender:
        return Sender(self.send, concurrency or ASYNC_CONCURRENCY, self._close)

    async def send(self, content: Any) -> None:
        payload, now = self._payload(content), datetime.now(UTC)
        id, body = payload["id"], json.dumps(payload, ensure_ascii=False)
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(each.sign(id, now, body) for each in self._signers),
        }
        idle = self._idle[asyncio.get_running_loop()]
        client = idle.pop() if idle else self._new_client()
        try:
            async with client.stream("POST", self._url, content=body, headers=headers) as response:
                async for _ in response.aiter_raw():  # Read, so that the connection can be kept.
                    pass
        except httpx.TransportError as error:
            raise Undelivered(f"the webhook did not answer: {type(error).__name__}") from None
        finally:
            idle.append(client)
        if not response.is_success:
            raise _refusal(response)

    async def _close(self) -> None:
        for client in self._idle.pop(asyncio.get_running_loop(), []):
            await client.aclose()


def _refusal(response: httpx.Response) -> Undelivered:
    status = response.status_code
    wait = min(_seconds(response.headers.get("retry-after", "")), _LONGEST_RETRY_AFTER)
    return Undelivered(
        f"the webhook answered {status}",
        final=status == _GONE,
        wait=wait,
        overloaded=status in _OVERLOADED,
        rest=wait if status in _ASKING_FOR_A_REST else 0,
    )


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds, or a date in GMT. Anything else asks for nothing."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        until = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return max((until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def _checked_url(prefix: str, url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) >= 2**16:
        raise InvalidInput(f"{prefix}_URL must be an http:// or https:// URL")
    return parsed


def _signer(prefix: str, secret: str) -> Signer:
    found = re.fullmatch(r"(?:whsec_)?([A-Za-z0-9+/]{8,})={0,2}", secret)
    if not found or len(found[1]) % 4 == 1:
        raise InvalidInput(
            f"{prefix}_SECRET must be set to base64, optionally led by whsec_, "
            "or to several such secrets between spaces"
        )
    return Signer(secret)
