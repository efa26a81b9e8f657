"""Folding events into notifications, and delivering those to users."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from spotter.core_tasks.users import require_users
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound
from spotter.runtime.payloads import refusals

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

SCOPES = ("SERVER", "FOLDER", "FOLDER_OBJECT")


def set_notification_scope(
    conn: Connection, emitter: str, identifier: str, scope: str | None
) -> None:
    """Choose how an event is folded from now on. With None it notifies nobody."""
    if scope not in (None, *SCOPES):
        raise InvalidInput(f"the scope must be one of {', '.join(SCOPES)}")
    store = sql("core_tasks/notifications#set_scope")
    with refusals(conn):
        known = re.fullmatch("[a-z_]{1,128}", identifier) and store.value(
            conn, emitter=emitter, identifier=identifier, scope=scope
        )
    if not known:
        raise NotFound(f"{emitter!r} is not installed, or has no event {identifier!r}")


def list_notification_scopes(conn: Connection) -> list[dict[str, Any]]:
    return [row._asdict() for row in sql("core_tasks/notifications#scopes").rows(conn)]


def list_notifications(
    conn: Connection, user_id: str, *, unread: bool = False, limit: int = 50
) -> list[dict[str, Any]]:
    """A user's deliveries, latest first, as rows of `spotter.notifications`."""
    require_users(conn, [user_id])
    with refusals(conn):
        rows = sql("core_tasks/notifications#list").rows(
            conn, user_id=user_id, unread=unread, most=limit
        )
    return [row._asdict() for row in rows]


def mark_notifications_read(
    conn: Connection, user_id: str, ids: Sequence[int] | None = None
) -> int:
    """Mark these, or all, read for one user. Returns how many were unread."""
    require_users(conn, [user_id])
    with refusals(conn):
        chosen = None if ids is None else list(ids)
        marked = sql("core_tasks/notifications#mark_read").value(conn, user_id=user_id, ids=chosen)
    return int(marked)


def summary(counts: dict[str, int]) -> str:
    """As in `object added (3), folder scanned (1)`."""
    largest_first = sorted(counts.items(), key=lambda count: -count[1])
    return ", ".join(f"{event.replace('_', ' ')} ({total:,})" for event, total in largest_first)


def has_due_events(conn: Connection, now: datetime | None) -> bool:
    return bool(sql("core_tasks/notifications#has_due_keys").value(conn, now=now))


def fold_events(task: "SystemTaskRun") -> dict[str, int]:
    with task.transaction() as conn:
        return {"notifications": sql("core_tasks/fold_events").value(conn, now=task.now)}


def build_deliveries(task: "SystemTaskRun") -> dict[str, int]:
    ids = task.data.get("notificationIds")
    if not isinstance(ids, list) or not all(type(each) is int for each in ids):
        raise InvalidInput("the task's data needs notificationIds, as a list of whole numbers")
    with task.transaction() as conn:
        built = sql("core_tasks/notifications#build_deliveries").run(conn, ids=ids)
    return {"deliveries": built.rowcount}
