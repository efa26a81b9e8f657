"""The coaching half of the public API."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from spotter.coaching.events.functions import EventFunctions
from spotter.coaching.inbox.clients import Clients
from spotter.coaching.inbox.items import Inbox
from spotter.coaching.settings import saving
from spotter.coaching.sweep.run import Sweep, SweepOptions, SweepReport
from spotter.coaching.transaction import Database
from spotter.db.connection import Connection
from spotter.tuning.preview import preview
from spotter.tuning.why import why


class CoachingApi(EventFunctions, Inbox, Clients):
    def sweep(
        self,
        dsn: str,
        *,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        **options: Any,
    ) -> SweepReport:
        """Sweep on connections of its own, committing batch by batch. See `SweepOptions`."""
        return Sweep(dsn, self.folder, SweepOptions(**options), on_progress).run()

    def save_automations(self, conn: Connection, settings: Any) -> saving.Saved:
        """Save one automation or a list, all or none. It waits for a sweep of those studios."""
        return saving.save(Database(conn, self.folder), settings)

    def export_automations(
        self, conn: Connection, studio_ids: list[str] | None = None
    ) -> list[Any]:
        with Database(conn, self.folder).reading() as tx:
            return saving.export(tx, studio_ids)

    def effective_automations(
        self, conn: Connection, studio_ids: list[str] | None = None
    ) -> list[dict[str, Any]]:
        with Database(conn, self.folder).reading() as tx:
            return saving.effective(tx, studio_ids)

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
        with Database(conn, self.folder, now).reading() as tx:
            return why(tx, str(studio_id), str(client_id), type)

    def preview(
        self, conn: Connection, settings: Any, *, now: datetime | None = None
    ) -> dict[str, Any]:
        """What saving these settings, and the sweep after it, would do."""
        with Database(conn, self.folder, now).reading() as tx:
            return preview(tx, settings)
