"""Reading and changing inbox items, through the view and functions that any client can use."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import InvalidInput
from spotter.runtime.payloads import refusals

Item = dict[str, Any]


class Inbox:
    """Each method joins the caller's transaction, and a refusal leaves that usable."""

    def inbox(
        self,
        conn: Connection,
        studio_id: str | None,
        *,
        coach_id: str | None = None,
        client_id: str | None = None,
        type: str | None = None,
        statuses: Sequence[str] = ("OPEN",),
        limit: int | None = None,
    ) -> list[Item]:
        """Rows of `spotter.inbox`, the most urgent first."""
        rows = sql("inbox/list", live_only="DONE" not in statuses).rows(
            conn,
            studio_id=studio_id,
            coach_id=coach_id,
            client_id=client_id,
            type=type,
            statuses=list(statuses),
            limit=limit,
        )
        return [row._asdict() for row in rows]

    def close_item(self, conn: Connection, studio_id: str, id: int) -> Item:
        return _change(conn, "close", studio_id=studio_id, id=id)

    def snooze_item(self, conn: Connection, studio_id: str, id: int, until: datetime) -> Item:
        if until.tzinfo is None:
            raise InvalidInput("`until` needs a time zone")
        return _change(conn, "snooze", studio_id=studio_id, id=id, until=until)

    def reopen_item(self, conn: Connection, studio_id: str, id: int) -> Item:
        return _change(conn, "reopen", studio_id=studio_id, id=id)

    def reassign_item(
        self, conn: Connection, studio_id: str, id: int, coach_ids: Sequence[str]
    ) -> Item:
        """With no coaches, the item follows its automation's rule again."""
        return _change(conn, "reassign", studio_id=studio_id, id=id, coach_ids=list(coach_ids))

    def add_item(
        self,
        conn: Connection,
        studio_id: str,
        client_id: str,
        title: str,
        *,
        detail: str | None = None,
        priority: int = 2,
        coach_ids: Sequence[str] = (),
        metadata: dict[str, Any] | None = None,
    ) -> Item:
        """A manual item. With no coaches, it goes to the trainee's."""
        require_storable(metadata, "the metadata")
        return _change(
            conn,
            "add",
            studio_id=studio_id,
            client_id=client_id,
            title=title,
            detail=detail,
            priority=priority,
            coach_ids=list(coach_ids),
            metadata=json.dumps(metadata or {}),
        )


def _change(conn: Connection, action: str, **values: Any) -> Item:
    with refusals(conn):
        return dict(sql(f"inbox/{action}").row(conn, **values)._asdict())
