"""The part of the public API that screens are built from. None of it writes."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, Unpack

from spotter.app.any_connection import method
from spotter.coaching import directory
from spotter.coaching.inbox import cards, past
from spotter.coaching.inbox.clients import list_mutes
from spotter.coaching.library import Library
from spotter.coaching.sweep import log
from spotter.coaching.transaction import Database, Transaction
from spotter.db.hosts import HostConnection
from spotter.paging import Page, Row
from spotter.tuning.why import why_owners


class Search(TypedDict, total=False):
    search: str
    """Finds those whose name or id holds each of its words, in any letter case."""
    limit: int | None
    cursor: str | None


class ReadingApi:
    sql_dir: Path | None = None
    folder: Library | None = None

    flow_runs = method(past.flow_runs)
    list_sweeps = method(log.list_sweeps)
    sweep_times = method(log.sweep_times)

    def find_studios(self, conn: HostConnection, **search: Unpack[Search]) -> Page:
        return self._find(conn, "studios", None, search)

    def find_clients(self, conn: HostConnection, studio_id: str, **search: Unpack[Search]) -> Page:
        return self._find(conn, "clients", studio_id, search)

    def find_coaches(self, conn: HostConnection, studio_id: str, **search: Unpack[Search]) -> Page:
        return self._find(conn, "coaches", studio_id, search)

    def find_forms(self, conn: HostConnection, studio_id: str, **search: Unpack[Search]) -> Page:
        return self._find(conn, "forms", studio_id, search)

    def find_plans(self, conn: HostConnection, studio_id: str, **search: Unpack[Search]) -> Page:
        return self._find(conn, "plans", studio_id, search)

    def get_studio(self, conn: HostConnection, studio_id: str) -> Row:
        with self._reading(conn) as tx:
            return directory.get_studio(tx, str(studio_id))

    def get_client(self, conn: HostConnection, studio_id: str, client_id: str) -> Row:
        with self._reading(conn) as tx:
            return directory.get_client(tx, str(studio_id), str(client_id))

    def name_clients(self, conn: HostConnection, clients: Iterable[tuple[str, str]]) -> list[Row]:
        """For each pair of a studio's id and a trainee's, in order: `name` and `studio_name`."""
        with self._reading(conn) as tx:
            return directory.name_clients(tx, list(clients))

    def why_owners(self, conn: HostConnection, studio_id: str, client_id: str) -> list[Row]:
        """For each owner of each of a trainee's live items: `item_id`, `coach_id` and `reason`."""
        with self._reading(conn) as tx:
            return why_owners(tx, str(studio_id), str(client_id))

    def mutes(
        self, conn: HostConnection, studio_id: str, client_id: str | None = None
    ) -> list[Row]:
        """Those that are in force."""
        return list_mutes(conn, str(studio_id), client_id)

    def cards(
        self,
        conn: HostConnection,
        studio_id: str,
        *,
        coach_id: str | None = None,
        type: str | None = None,
        status: str = "OPEN",
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page:
        """Each trainee's `name`, first ten `items` and their `count`, the most urgent first."""
        with self._reading(conn) as tx:
            filters: dict[str, Any] = {"coach_id": coach_id, "type": type, "status": status}
            return cards.cards(tx, str(studio_id), **filters, limit=limit, cursor=cursor)

    def timeline(
        self,
        conn: HostConnection,
        studio_id: str,
        client_id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        causes: bool = True,
    ) -> Page:
        """A trainee's items, messages, flow runs and mutes, with who did what, the newest first.

        A note's error can quote any studio's rows, so `causes=False` leaves it out.
        """
        with self._reading(conn) as tx:
            return past.timeline(tx, str(studio_id), str(client_id), limit, cursor, causes)

    def item_outcomes(
        self, conn: HostConnection, studio_id: str, *, days: int = 30, now: datetime | None = None
    ) -> list[Row]:
        """For each type, what became of the items that it raised in the last `days`."""
        with self._reading(conn, now) as tx:
            return past.outcomes(tx, str(studio_id), days)

    def doctor(self, dsn: str) -> list[Row]:
        """The findings of `spotter doctor`, made on a connection of its own."""
        from spotter.tuning.doctor.checkup import examine

        return [{"check": check, **vars(found)} for check, found in examine(dsn, self.sql_dir)]

    def _find(self, conn: HostConnection, kind: str, studio_id: str | None, search: Search) -> Page:
        with self._reading(conn) as tx:
            return directory.find(tx, kind, studio_id, **search)

    def _reading(
        self, conn: HostConnection, now: datetime | None = None
    ) -> AbstractContextManager[Transaction]:
        return Database(conn, self.folder, now).reading()
