"""The webhook's other end, on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class Receiver(ThreadingHTTPServer):
    """Keeps each delivery it accepts. It refuses the first try of every `refuse_every`th id."""

    request_queue_size = 64

    def __init__(self, refuse_every: int = 0) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.accepted: list[tuple[str, str, str, str]] = []
        self._refuse_every = refuse_every
        self._seen: set[str] = set()

    @property
    def environment(self) -> dict[str, str]:
        return {
            "SPOTTER_PUSH_URL": f"http://127.0.0.1:{self.server_port}/",
            "SPOTTER_PUSH_SECRET": "whsec_Y2hhb3MgcnVu",
            "no_proxy": "127.0.0.1",
        }

    @contextmanager
    def listening(self) -> Iterator["Receiver"]:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        with self:
            try:
                yield self
            finally:
                self.shutdown()

    def take(self, message: dict[str, str]) -> bool:
        if message["id"] not in self._seen:
            self._seen.add(message["id"])
            if self._refuse_every and len(self._seen) % self._refuse_every == 0:
                return False
        self.accepted.append(
            (message["id"], message["studioId"], message["clientId"], message["body"])
        )
        return True


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        with suppress(ConnectionError, json.JSONDecodeError):  # The sender was killed halfway.
            message = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)))
            self.send_response(204 if self.server.take(message) else 503)
            self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
