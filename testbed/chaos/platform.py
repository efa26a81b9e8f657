"""The platform under test: odd studios use flows, and even ones use blocks."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from spotter import Spotter
from spotter.app.demo.platform import make_platform
from spotter.db.connection import Connection

APP = Path(__file__).parent / "app"
STUDIOS = 8
POLICY = {"quietHours": None, "maxPerDay": 1, "maxPerWeek": 5}

_FLOW = {
    "nodes": [
        {"id": "hello", "type": "message", "body": "hello"},
        {"id": "pause", "type": "wait", "value": 0.02, "unit": "minutes"},
        {"id": "fork", "type": "branch", "condition": "client.id.endsWith('1')", "else": "write"},
        {"id": "call", "type": "task", "next": "goodbye"},
        {"id": "write", "type": "task"},
        {"id": "goodbye", "type": "message", "body": "goodbye"},
    ]
}
_NOTIFY = {"notify": True, "notifyBody": "notice"}
# Most who get this get INACTIVE's message too, so the workers compete for the cap.
_TRAIN = {"thresholdValue": 10, "notify": True, "notifyBody": "train"}


def build(conn: Connection, *, trainees: int, seed: int) -> None:
    make_platform(conn, studios=STUDIOS, trainees=trainees, seed=seed, now=datetime.now(UTC))
    Spotter().save_automations(
        conn, [each for number in range(1, STUDIOS + 1) for each in _automations(number)]
    )
    Spotter.install_app(conn, APP)
    Spotter().save_message_policy(conn, POLICY)
    conn.execute("CREATE TABLE public.committed (number integer PRIMARY KEY)")
    conn.execute("ANALYZE")


def _automations(studio: int) -> list[dict[str, Any]]:
    mode = {"flow": _FLOW} if studio % 2 else _NOTIFY
    automations = [
        {"type": "INACTIVE", "messageOldLapses": True, **mode},
        {"type": "FORM_FILLED", **mode},
        {"type": "FORM_RATING_BELOW", **_NOTIFY},
        {"type": "NO_WORKOUT", "messageOldLapses": True, "tasks": [{"thresholdValue": 3}, _TRAIN]},
        {"type": "CALORIE_UNDER"},
    ]
    return [{"studioId": f"demo{studio}", **each} for each in automations]
