"""The report's numbers."""

from datetime import UTC, datetime, timedelta
from typing import Any

from spotter.coaching.library import Library
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.tuning.rehearsal import rehearsal


def gather(
    conn: Connection, library: Library, days: int, now: datetime | None = None
) -> dict[str, Any]:
    """The `days` up to `now`. It reads only Spotter's own tables."""
    with rehearsal(conn, library):
        until = (now or sql("runtime/apps#clock").value(conn)).astimezone(UTC)
        period = {"since": until - timedelta(days), "until": until}

        def rows(name: str) -> list[dict[str, Any]]:
            return [row._asdict() for row in sql(f"report/{name}").rows(conn, **period)]

        return {
            **period,
            "sweeps": rows("sweeps")[0],
            "sweep_times": rows("sweep_times"),
            "outcomes": rows("outcomes"),
            "newest_items": rows("newest_items"),
            "queue": rows("queue"),
            "messages": rows("messages")[0],
        }
