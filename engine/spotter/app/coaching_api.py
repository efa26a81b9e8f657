"""The coaching half of the public API."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from spotter.coaching.delivery.controls import Messages
from spotter.coaching.events.functions import EventFunctions
from spotter.coaching.inbox.clients import Clients
from spotter.coaching.inbox.items import Inbox
from spotter.coaching.library import Library
from spotter.coaching.settings import saving, stored
from spotter.coaching.settings.description import describe_types
from spotter.coaching.sweep.run import Sweep, SweepOptions, SweepReport
from spotter.coaching.transaction import Database
from spotter.db.connection import Connection
from spotter.tuning.preview import preview
from spotter.tuning.why import why

log = logging.getLogger("spotter.settings")


class CoachingApi(EventFunctions, Inbox, Clients, Messages):
    def sweep(
        self,
        dsn: str,
        *,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        **options: Any,
    ) -> SweepReport:
        """Sweep on connections of its own, committing batch by batch. See `SweepOptions`."""
        return Sweep(dsn, self.folder, SweepOptions(**options), on_progress).run()

    def catalogue(self, conn: Connection | None = None) -> list[dict[str, Any]]:
        """Describes each type. With no connection, it knows nothing of the stored folder."""
        if conn is None:
            return describe_types(self.folder or Library.load(None))
        with Database(conn, self.folder).reading() as tx:
            return describe_types(tx.library)

    def save_automations(self, conn: Connection, settings: Any) -> saving.Saved:
        """Save one automation or a list, all or none. It waits for a sweep of those studios."""
        return saving.save(Database(conn, self.folder), settings)

    def delete_automations(
        self, conn: Connection, studio_id: str, types: Sequence[str] | None = None
    ) -> saving.Deleted:
        """Return a studio to the defaults of these types, or of all. Items follow, as in a save."""
        return saving.delete(Database(conn, self.folder), str(studio_id), types)

    def export_automations(
        self,
        conn: Connection,
        studio_ids: list[str] | None = None,
        *,
        warn: Callable[[str], None] = log.warning,
    ) -> list[Any]:
        """`warn` is told of each studio and type that is left out because it is gone."""
        with Database(conn, self.folder).reading() as tx:
            return stored.export(tx, studio_ids, warn)

    def effective_automations(
        self, conn: Connection, studio_ids: list[str] | None = None
    ) -> list[dict[str, Any]]:
        with Database(conn, self.folder).reading() as tx:
            return stored.effective(tx, studio_ids)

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
