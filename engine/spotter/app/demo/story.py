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
from spotter.app.demo.simulation import Simulation
from spotter.app.demo.world import STUDIO, World
from spotter.coaching.delivery.senders import webhook
from spotter.coaching.inbox.past import flow_runs
from spotter.coaching.sweep.report import SweepReport
from spotter.db.connection import Connection
from spotter.db.templates import sql

Rows = list[dict[str, Any]]

_MOST_SIMULATED = 150
RATING_FLOW = [
    {"id": "now", "type": "task", "name": "Low rating: read the check-in"},
    {
        "id": "sorry",
        "type": "message",
        "body": "Thanks, {firstName}. Your coach will be in touch.",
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

    def begin(self, studios: int, trainees: int, seed: int, days: int) -> World:
        """Makes the platform, and returns the first studio, which has yet to live its days."""
        now = datetime.now(UTC)
        simulated = min(_MOST_SIMULATED, max(1, trainees // min(studios, 2)))
        make_platform(
            self.conn, studios=studios, trainees=trainees, simulated=simulated, seed=seed, now=now
        )
        self.conn.execute("VACUUM ANALYZE")
        return World(trainees=simulated, days=days, seed=seed, end=now)

    def live_through(self, world: World) -> Rows:
        """Returns what has become of each type's items."""
        for _ in Simulation(self.conn, self.dsn, world).run(sweeps_a_day=1):
            pass
        self.spotter.save_automations(
            self.conn,
            {"studioId": STUDIO, "type": "FORM_RATING_BELOW", "flow": {"nodes": RATING_FLOW}},
        )
        outcomes = sql("demo/demo#outcomes").rows(self.conn, studio_id=STUDIO)
        return [row._asdict() for row in outcomes]

    def sweep(self) -> SweepReport:
        return self.spotter.sweep(self.dsn)

    def inbox(self, **filters: Any) -> Rows:
        """Each item also has its trainee's `name`."""
        names = dict(sql("demo/demo#first_names").rows(self.conn, studio_id=STUDIO))
        items = self.spotter.inbox(self.conn, STUDIO, **filters)
        return [{**item, "name": names.get(item["client_id"])} for item in items]

    def let_trainees_return(self) -> tuple[SweepReport, Rows]:
        """Also returns the items that changed, each with its `change` in words."""
        before: dict[int, Any] = {item["id"]: item["owner_ids"] for item in self.inbox()}
        sql("demo/demo#an_hour_passes").run(self.conn, studio_id=STUDIO, now=datetime.now(UTC))
        report = self.sweep()
        changes = [
            {**item, "change": "closed"}
            for item in self.inbox(statuses=["DONE"])
            if item["id"] in before
        ]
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
        return flow_runs(self.conn, STUDIO, limit=5)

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

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # A worker has up to 64 sends in flight.

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()
