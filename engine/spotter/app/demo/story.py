"""What the demo does on its platform. Each step returns what there is to show."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from standardwebhooks import Webhook

from spotter.app.api import Spotter
from spotter.app.demo.platform import make_platform
from spotter.coaching.flows.due import list_runs
from spotter.coaching.messages.senders import webhook
from spotter.coaching.sweep.run import SweepReport
from spotter.db.connection import Connection
from spotter.db.templates import sql

STUDIO = "demo1"
Rows = list[dict[str, Any]]

_RATING_FLOW = [
    {"id": "now", "type": "task", "name": "Low rating: read the check-in"},
    {
        "id": "sorry",
        "type": "message",
        "body": "Thanks, {first name}. Your coach will be in touch.",
    },
    {"id": "pause", "type": "wait", "value": 2, "unit": "days"},
    {
        "id": "follow-up",
        "type": "task",
        "name": "Ask whether this week is better",
        "assign": "owner",
    },
]


@dataclass
class Story:
    conn: Connection
    dsn: str

    def __post_init__(self) -> None:
        self.spotter = Spotter()

    def begin(self, studios: int, trainees: int, seed: int) -> None:
        make_platform(
            self.conn, studios=studios, trainees=trainees, seed=seed, now=datetime.now(UTC)
        )
        self.conn.execute("VACUUM ANALYZE")
        switched_on = ("CALORIE_UNDER", "CALORIE_OVER", "AEROBIC_MISSED", "NEW_CLIENT_IN_PLAN")
        settings: Rows = [{"type": type} for type in switched_on]
        settings.append({"type": "FORM_RATING_BELOW", "flow": {"nodes": _RATING_FLOW}})
        self.spotter.save_automations(
            self.conn, [{"studioId": STUDIO, **each} for each in settings]
        )

    def sweep(self) -> SweepReport:
        return self.spotter.sweep(self.dsn)

    def inbox(self, **filters: Any) -> Rows:
        return self.spotter.inbox(self.conn, STUDIO, **filters)

    def let_trainees_return(self) -> tuple[SweepReport, Rows]:
        """Also returns the items that changed, each with its `change` in words."""
        before: dict[int, Any] = {item["id"]: item["owner_ids"] for item in self.inbox()}
        sql("demo/demo#an_hour_passes").run(self.conn, studio_id=STUDIO, now=datetime.now(UTC))
        report = self.sweep()
        changes = [{**item, "change": "closed"} for item in self.inbox(statuses=["DONE"])]
        changes += [
            {**item, "change": f"{', '.join(owners)} -> {', '.join(item['owner_ids'])}"}
            for item in self.inbox()
            if (owners := before.get(item["id"]) or item["owner_ids"]) != item["owner_ids"]
        ]
        return report, changes

    def rate_the_week_badly(self) -> None:
        with self.conn.transaction():
            if response := sql("demo/demo#submit_form").value(self.conn, studio_id=STUDIO):
                self.spotter.form_filled(self.conn, STUDIO, response)

    def runs(self) -> Rows:
        return list_runs(self.conn, studio_id=STUDIO, limit=5)

    def work(self, days_later: int = 0) -> Rows:
        """Drain a worker that sends to a local webhook. Returns what that received."""
        secret = secrets.token_hex(16)
        with _receiver(secret) as (url, received):
            now = datetime.now(UTC) + timedelta(days_later)
            self.spotter.drain(self.dsn, now=now, sender=webhook(url, secret).send)
        return received


@contextmanager
def _receiver(secret: str) -> Iterator[tuple[str, Rows]]:
    received: Rows = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"]))
            received.append(Webhook(secret).verify(body, dict(self.headers)))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()
