"""The coaching half of the public API."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from spotter.coaching import automations
from spotter.coaching.event_functions import EventFunctions
from spotter.coaching.inbox import Inbox
from spotter.coaching.sweep import Sweep, SweepOptions, SweepReport
from spotter.db.connection import Connection
from spotter.tuning.preview import preview
from spotter.tuning.why import why


class CoachingApi(EventFunctions, Inbox):
    def sweep(
        self,
        dsn: str,
        *,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        **options: Any,
    ) -> SweepReport:
        """Sweep on connections of its own, committing batch by batch. See `SweepOptions`."""
        return Sweep(dsn, self.library, SweepOptions(**options), on_progress).run()

    def save_automations(self, conn: Connection, settings: Any) -> automations.Saved:
        """Save one automation or a list, all or none. It waits for a sweep of those studios."""
        return automations.save(conn, self.library, settings)

    def export_automations(
        self, conn: Connection, studio_ids: list[str] | None = None
    ) -> list[Any]:
        return automations.export(conn, self.library, studio_ids)

    def effective_automations(
        self, conn: Connection, studio_ids: list[str] | None = None
    ) -> list[dict[str, Any]]:
        return [row._asdict() for row in automations.effective(conn, self.library, studio_ids)]

    def why(
        self,
        conn: Connection,
        studio_id: str,
        client_id: str,
        *,
        type: str | None = None,
        now: datetime | None = None,
    ) -> list[dict[str, Any]]:
        """For each trigger: whether the trainee matches, their item's key, and the reason."""
        return why(conn, self.library, str(studio_id), str(client_id), type, now)

    def preview(
        self, conn: Connection, settings: Any, *, now: datetime | None = None
    ) -> dict[str, Any]:
        """What saving these settings, and the sweep after it, would do."""
        return preview(conn, self.library, settings, now)
