"""The coaching half of the public API."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from spotter.arguments import Key, OneOrMany, texts_or_all
from spotter.coaching.delivery.controls import Messages
from spotter.coaching.events.functions import EventFunctions
from spotter.coaching.library import Library
from spotter.coaching.messages.policy import read_policy, save_policies
from spotter.coaching.settings import saving, stored, versions
from spotter.coaching.settings.description import describe_types
from spotter.coaching.settings.json_schema import settings_schema
from spotter.coaching.sweep.options import SweepOptions
from spotter.coaching.sweep.report import SweepReport
from spotter.coaching.sweep.run import Sweep
from spotter.coaching.transaction import Database
from spotter.db.connection import Connection
from spotter.db.hosts import HostConnection
from spotter.documents import require_storable
from spotter.errors import Conflict
from spotter.tuning.preview import preview
from spotter.tuning.why import why

log = logging.getLogger("spotter.settings")


class CoachingApi(EventFunctions, Messages):
    def sweep(
        self,
        dsn: str,
        *,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        **options: Any,
    ) -> SweepReport:
        """Sweep on connections of its own, committing batch by batch. See `SweepOptions`."""
        options |= {name: texts_or_all(options.get(name)) for name in ("studio_ids", "types")}
        return Sweep(dsn, self.folder, SweepOptions(**options), on_progress).run()

    def catalogue(self, conn: HostConnection | None = None) -> list[dict[str, Any]]:
        """Describes each type. With no connection, it knows nothing of the stored folder."""
        return describe_types(self._library(conn))

    def settings_schema(self, conn: HostConnection | None = None) -> dict[str, Any]:
        """The JSON Schema of a settings file, for the types of `catalogue`."""
        return settings_schema(self._library(conn))

    def get_automation(self, conn: HostConnection, studio_id: Key, type: str) -> versions.Versioned:
        with Database(conn, self.folder).reading() as tx:
            return versions.read(tx, str(studio_id), type)[0]

    def list_automations(self, conn: HostConnection, studio_id: Key) -> list[versions.Versioned]:
        """One for each type, whether or not the studio has saved it."""
        with Database(conn, self.folder).reading() as tx:
            return versions.read(tx, str(studio_id))

    def save_automations(
        self, conn: HostConnection, settings: Any, *, if_version: str | None = None
    ) -> saving.Saved:
        """Save one automation or a list, all or none. It waits for a sweep of those studios."""
        return saving.save(Database(conn, self.folder), settings, if_version)

    def save_automation(
        self,
        conn: HostConnection,
        studio_id: Key,
        type: str,
        settings: Mapping[str, Any],
        *,
        if_version: str | None = None,
    ) -> saving.Saved:
        """Replace one automation. An unknown studio or type is `NotFound`."""
        whole = self._addressed(conn, studio_id, type, settings)
        return self.save_automations(conn, whole, if_version=if_version)

    def update_automation(
        self,
        conn: HostConnection,
        studio_id: Key,
        type: str,
        changes: Mapping[str, Any],
        *,
        if_version: str | None = None,
    ) -> saving.Saved:
        """Change only these fields; None removes one. A save that comes between is built on."""
        require_storable(changes, "the changes")
        while True:
            old = self.get_automation(conn, studio_id, type)
            new = versions.patched(old.document, changes) | old.address
            if if_version is not None:
                versions.require_same(old.version, if_version, type)
            with suppress(Conflict):
                return self.save_automations(conn, new, if_version=old.version)

    def delete_automations(
        self,
        conn: HostConnection,
        studio_id: Key,
        types: OneOrMany | None = None,
        *,
        if_version: str | None = None,
    ) -> saving.Deleted:
        """Return a studio to the defaults of these types, or of all. Items follow, as in a save."""
        db = Database(conn, self.folder)
        return saving.delete(db, str(studio_id), texts_or_all(types), if_version)

    def export_automations(
        self,
        conn: HostConnection,
        studio_ids: OneOrMany | None = None,
        *,
        warn: Callable[[str], None] = log.warning,
    ) -> list[Any]:
        """`warn` is told of each studio and type that is left out because it is gone."""
        with Database(conn, self.folder).reading() as tx:
            return stored.export(tx, studio_ids, warn)

    def effective_automations(
        self, conn: HostConnection, studio_ids: OneOrMany | None = None
    ) -> list[dict[str, Any]]:
        with Database(conn, self.folder).reading() as tx:
            return stored.effective(tx, studio_ids)

    def save_message_policy(self, conn: HostConnection, policy: Any) -> Any:
        """Replace a studio's quiet time and caps, or with no `studioId` the platform's. Returns the
        policy as it is now in force. A list is saved all or none, and gives a list."""
        saved = save_policies(Database(conn, self.folder), policy)
        return saved if isinstance(policy, list) else saved[0]

    def message_policy(
        self, conn: HostConnection, studio_id: str | None = None, *, effective: bool = True
    ) -> dict[str, Any]:
        """A studio's policy or the platform's: as it is in force, or only the fields it saved."""
        with Database(conn, self.folder).reading() as tx:
            whose = None if studio_id is None else str(studio_id)
            return read_policy(tx, whose, effective=effective)

    def why(
        self,
        conn: HostConnection,
        studio_id: str,
        client_id: str,
        *,
        type: str | None = None,
        now: datetime | None = None,
        causes: bool = True,
    ) -> list[dict[str, Any]]:
        """For each trigger: whether the trainee matches, their item's key, and the reason.

        A failure's cause can quote any studio's rows, so `causes=False` leaves it out.
        """
        with Database(conn, self.folder, now).reading() as tx:
            return why(tx, str(studio_id), str(client_id), type, causes)

    def preview(
        self, conn: HostConnection, settings: Any, *, now: datetime | None = None
    ) -> dict[str, Any]:
        """What saving these settings, and the sweep after it, would do."""
        with Database(conn, self.folder, now).reading() as tx:
            return preview(tx, settings)

    def preview_automation(
        self, conn: HostConnection, studio_id: Key, type: str, settings: Mapping[str, Any]
    ) -> dict[str, Any]:
        """The `preview` of a `save_automation`."""
        return self.preview(conn, self._addressed(conn, studio_id, type, settings))

    def _addressed(
        self, conn: Connection, studio_id: Key, type: str, settings: Mapping[str, Any]
    ) -> dict[str, Any]:
        return {**settings, **self.get_automation(conn, studio_id, type).address}

    def _library(self, conn: Connection | None) -> Library:
        if conn is None:
            return self.folder or Library.load(None)
        with Database(conn, self.folder).reading() as tx:
            return tx.library
