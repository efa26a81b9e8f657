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


def has_due_mail(conn: Connection, now: datetime | None) -> bool:
    return bool(sql("core_tasks/notifications#has_due_mail").value(conn, now=now))


def send_due_mail(task: "SystemTaskRun") -> dict[str, int]:
    """A server that cannot be used at all fails the task, and costs no delivery an attempt."""
    from spotter.core_tasks.mail import Mailer, MailRefused

    outcomes: Counter[str] = Counter()
    with closing(Mailer()) as mailer:
        for due in _due_users(task):
            check_stopping(task)
            status, error = "sent" if due.email else "off", None
            try:
                if due.email:
                    mailer.send(due.email, *_letter(due))
            except MailRefused as refusal:
                status, error = "pending" if refusal.temporary else "failed", str(refusal)
            with task.connection() as conn:
                sql("core_tasks/notifications#record_mail").run(
                    conn, **due._asdict(), status=status, error=error, delays=_DELAYS, now=task.now
                )
            outcomes[status] += 1
    return outcomes


def _due_users(task: "SystemTaskRun") -> Iterator[Any]:
    after = ""
    while True:
        with task.connection() as conn:
            batch = sql("core_tasks/notifications#mail_batch").rows(conn, after=after, now=task.now)
        if not batch:
            return
        yield from batch
        after = batch[-1].user_id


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
