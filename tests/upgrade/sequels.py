"""Two things that happen after the dump. Version 0.1.0 ran each, and today's code must agree.

Both versions run this file, so it keeps to what both have.
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import connect

RELEASED = Path(__file__).parent / "released"
DUMPED_AT = datetime(2026, 6, 10, 9, tzinfo=UTC)

_EVENTS = {
    "form_filled": "form_responses",
    "form_feedback_sent": "form_responses",
    "form_sent": "form_assignments",
    "subscription_assigned": "subscriptions",
}


def next_week(conn, dsn):
    """Workers finish what was waiting."""
    sent, apps = [], [RELEASED / "checkins"]
    for hours in (1, 12, 38, 60, 86, 130, 146):
        Spotter().drain(dsn, apps=apps, now=DUMPED_AT + timedelta(hours=hours), sender=sent.append)
    return {
        "sent": sorted(f"{each.studio_id} {each.client_id} {each.body}" for each in sent),
        "items": _lines(conn, "studio_id, auto_key", "inbox WHERE created_at > %(dumped)s"),
        "runs": _lines(conn, "studio_id, type, entity_key, status", "flow_runs"),
        "tasks": _lines(conn, "task_identifier, status, data", "tasks WHERE owner_id <> 'core'"),
    }


def from_nothing(conn, dsn):
    """Every trigger meets the platform afresh, with the released SQL as an override folder."""
    folder = RELEASED / "overrides"
    migrate(conn, folder)
    conn.execute("SELECT set_config('spotter.now', %s, FALSE)", [DUMPED_AT.isoformat()])
    conn.execute(
        "TRUNCATE spotter_private.items, spotter_private.runs, spotter_private.outbox CASCADE"
    )
    spotter = Spotter(folder)
    spotter.save_automations(
        conn,
        [
            {"studioId": studio, "type": matcher.stem.upper()}
            for (studio,) in conn.execute("SELECT id FROM spotter_source.studios").fetchall()
            for matcher in (folder / "matchers").glob("*.sql")
        ],
    )
    assert not spotter.sweep(dsn, now=DUMPED_AT).failures
    for event, table in _EVENTS.items():
        query = f"SELECT studio_id, id FROM spotter_source.{table} WHERE studio_id = 's1'"
        for studio, id in conn.execute(query).fetchall():
            assert not getattr(spotter, event)(conn, studio, id).queued
    return {"items": _lines(conn, "type, studio_id, client_id, entity, evidence", "inbox")}


def _lines(conn, columns, view):
    query = f"SELECT concat_ws(' ', {columns}) FROM spotter.{view}"
    return sorted(line for (line,) in conn.execute(query, {"dumped": DUMPED_AT}))


if __name__ == "__main__":
    _, sequel, address = sys.argv
    with connect(address) as connection:
        connection.execute("SET TimeZone = 'UTC'")
        print(json.dumps(globals()[sequel](connection, address)))
