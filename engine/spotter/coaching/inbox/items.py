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
        studio_id: str,
        *,
        coach_id: str | None = None,
        client_id: str | None = None,
        type: str | None = None,
        statuses: Sequence[str] = ("OPEN",),
        limit: int | None = None,
    ) -> list[Item]:
        """Rows of `spotter.inbox`, the most urgent first."""
        if studio_id is None:  # An unset variable must not list every studio's items.
            raise InvalidInput("the inbox needs a studio")
        filters = {"coach_id": coach_id, "client_id": client_id, "type": type, "limit": limit}
        return list_items(conn, statuses, studio_id=studio_id, **filters)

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


def list_items(conn: Connection, statuses: Sequence[str], **filters: Any) -> list[Item]:
    """A filter that is None, the studio's included, lets everything through."""
    statement = sql("coaching/inbox/inbox#list", live_only="DONE" not in statuses)
    with refusals(conn):
        rows = statement.rows(conn, statuses=list(statuses), **_with_text_ids(filters))
    return [row._asdict() for row in rows]


def _change(conn: Connection, action: str, **values: Any) -> Item:
    with refusals(conn):
        return dict(
            sql(f"coaching/inbox/inbox#{action}").row(conn, **_with_text_ids(values))._asdict()
        )


def _with_text_ids(values: dict[str, Any]) -> dict[str, Any]:
    """Hosts with integer or UUID keys pass them as they are."""
    ids = {name: str(id) for name, id in values.items() if name.endswith("_id") and id is not None}
    return {**values, **ids, "coach_ids": [str(id) for id in values.get("coach_ids", ())]}
