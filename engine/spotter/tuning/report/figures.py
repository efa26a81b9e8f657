"""The report's numbers."""

from datetime import UTC, timedelta
from typing import Any

from spotter.coaching.sweep.log import sweep_times
from spotter.coaching.transaction import Database
from spotter.db.templates import sql


def gather(db: Database, days: int) -> dict[str, Any]:
    """The `days` up to now. It reads only Spotter's own tables."""
    with db.reading() as tx:
        until = tx.now.astimezone(UTC)
        period: dict[str, Any] = {"since": until - timedelta(days), "until": until}

        def rows(name: str) -> list[dict[str, Any]]:
            return [row._asdict() for row in tx.query(f"tuning/report#{name}").rows(**period)]

        ended = {(row["owner_id"], row["identifier"]): row for row in rows("ended_tasks")}
        queue = [
            {**kind._asdict(), "succeeded": 0, "failed": 0, **ended.get(kind[:2], {})}
            for kind in sorted(sql("runtime/tasks#backlog").rows(tx.conn))
            if kind.queued or kind.running or kind[:2] in ended
        ]
        return {
            **period,
            "sweeps": rows("sweeps")[0],
            "sweep_times": sweep_times(tx.conn, **period),
            "outcomes": rows("outcomes"),
            "newest_items": rows("newest_items"),
            "queue": queue,
            "messages": rows("messages")[0],
        }
