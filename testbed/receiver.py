"""A webhook's other end, on loopback."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from standardwebhooks import Webhook

SECRET = "whsec_" + "c2VjcmV0" * 4


class Request(BaseHTTPRequestHandler):
    server: "Receiver"
    protocol_version = "HTTP/1.1"
    payload: dict[str, Any]

    def handle(self) -> None:
        with suppress(ConnectionError):  # The sender gave up, or was killed.
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["content-length"] or -1)
        self.body = self.rfile.read(max(length, 0))
        if len(self.body) != length:
            raise ConnectionError
        Webhook(SECRET).verify(self.body, dict(self.headers))
        self.payload = json.loads(self.body)
        self.server.received.append(self.payload)
        self.server.answer(self)

    def reply(self, status: int = 204, **headers: object) -> None:
        if status < 300:
            self.server.accepted.append(self.payload)
        self.send_response(status)
        for name, value in {"content_length": 0, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Receiver(ThreadingHTTPServer):
    """Checks each request's signature, keeps its payload, and lets `answer` reply."""

    request_queue_size = 256
    block_on_close = False

    def __init__(self, answer: Callable[[Request], object] = Request.reply) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.answer = answer
        self.received: list[dict[str, Any]] = []
        self.accepted: list[dict[str, Any]] = []

    def environment(self, webhook: str = "PUSH") -> dict[str, str]:
        return {
            f"SPOTTER_{webhook}_URL": f"http://127.0.0.1:{self.server_port}/?token=hunter2",
            f"SPOTTER_{webhook}_SECRET": SECRET,
            "no_proxy": "127.0.0.1",
        }

    @contextmanager
    def listening(self) -> Iterator["Receiver"]:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        with self:
            try:
                yield self
            finally:
                self.shutdown()
