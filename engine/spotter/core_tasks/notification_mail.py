"""`send_notification_emails`: one mail to each user, for all of their due notifications."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, Any

from spotter.backoff import backoff
from spotter.core_tasks.common import check_stopping
from spotter.core_tasks.notifications import summary
from spotter.db.connection import Connection
from spotter.db.templates import sql

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

_DELAYS = [backoff(failures, first=60, most=256 * 60) for failures in range(1, 10)]
# After this many refusals of the sender in a row, the rest would fare no better.
_MOST_REFUSALS = 10


def has_due_mail(conn: Connection, now: datetime | None) -> bool:
    return bool(sql("core_tasks/notifications#has_due_mail").value(conn, now=now))


def send_due_mail(task: "SystemTaskRun") -> dict[str, int]:
    """A server that cannot be used at all fails the task, and costs no delivery an attempt."""
    from spotter.core_tasks.mail import Mailer, MailRefused, SenderRefused

    outcomes: Counter[str] = Counter()
    refusals = 0
    with closing(Mailer()) as mailer:
        for due in _due_users(task):
            check_stopping(task)
            status, error = "sent" if due.email else "off", None
            try:
                if due.email:
                    mailer.send(due.email, *_letter(due))
            except MailRefused as refusal:
                status, error = "pending" if refusal.temporary else "failed", str(refusal)
            except SenderRefused as refusal:
                # It may yet be only this user's, so the others get their turn.
                _record(task, "hold_mail", due, error=str(refusal))
                outcomes["pending"] += 1
                if (refusals := refusals + 1) == _MOST_REFUSALS:
                    raise
                continue
            _record(task, "record_mail", due, status=status, error=error, delays=_DELAYS)
            outcomes[status] += 1
            refusals = 0
    return outcomes


def _record(task: "SystemTaskRun", query: str, due: Any, **outcome: Any) -> None:
    with task.connection() as conn:
        sql(f"core_tasks/notifications#{query}").run(
            conn, user_id=due.user_id, ids=due.ids, now=task.now, **outcome
        )


def _due_users(task: "SystemTaskRun") -> Iterator[Any]:
    """Recording an outcome takes a user out of the next batch."""
    while True:
        with task.connection() as conn:
            batch = sql("core_tasks/notifications#mail_batch").rows(conn, now=task.now)
        if not batch:
            return
        yield from batch


def _letter(due: Any) -> tuple[str, str]:
    """The subject holds nobody's text, and in the body a name cannot start a line."""
    lines = []
    for notification in due.notifications:
        place = f"{notification['folder']}: " if notification["folder"] else ""
        lines.append(place + summary(notification["counts"]))
        lines += [f"  - {key}" for key in notification["keys"]]
    total = len(due.ids)
    if unlisted := total - len(due.notifications):
        lines.append(f"... and {unlisted:,} more.")
    subject = f"{total:,} new notification{'s' * (total > 1)}"
    return subject, "\n".join(" ".join(line.splitlines()) for line in lines)
