"""Users, and proving that an address is theirs."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from spotter.core_tasks.common import require_address, require_id, retrying, text_field
from spotter.db.connection import Connection, atomic
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound
from spotter.runtime.payloads import refusals
from spotter.runtime.tasks import enqueue

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

_LINK_EXAMPLE = "https://example.com/verify?token={token}"
_LETTER = """\
Open this link to confirm your e-mail address:

{link}

It works once, for 24 hours. If you did not sign up, you can ignore this mail.
"""


def add_user(
    conn: Connection,
    user_id: str,
    email: str | None = None,
    *,
    verified: bool = False,
    email_notifications: bool = False,
) -> None:
    """Emits `new_user_registered`, so an unverified address is mailed a link."""
    _check(user_id, email)
    if not sql("core_tasks/users#add").value(
        conn, id=user_id, email=email, verified=verified, email_notifications=email_notifications
    ):
        raise InvalidInput(f"there is already a user {user_id!r}")


def update_user(
    conn: Connection,
    user_id: str,
    *,
    email: str | None = None,
    verified: bool | None = None,
    email_notifications: bool | None = None,
) -> None:
    """Change what is given. Giving an address that is not verified mails it a new link."""
    _check(user_id, email)
    with atomic(conn):
        require_users(conn, [user_id])
        changes = {"email": email, "verified": verified, "email_notifications": email_notifications}
        is_verified = sql("core_tasks/users#update").value(conn, id=user_id, **changes)
        if email and not is_verified:
            data = {"userId": user_id, "userEmail": email}
            enqueue(conn, "core", "send_email_verification_link", data)


def remove_user(conn: Connection, user_id: str) -> None:
    """Their memberships, tokens and deliveries go too."""
    require_users(conn, [user_id])
    sql("core_tasks/users#remove").run(conn, id=user_id)


def list_users(conn: Connection, *, after: str = "", limit: int = 50) -> list[dict[str, Any]]:
    """In order of id. Page with `after`."""
    with refusals(conn):
        rows = sql("core_tasks/users#list").rows(conn, after=after, most=limit)
    return [row._asdict() for row in rows]


def require_users(conn: Connection, user_ids: Sequence[str]) -> None:
    for user_id in user_ids:
        require_id(user_id, "user")
    if unknown := sql("core_tasks/users#unknown").value(conn, ids=list(user_ids)):
        raise NotFound(f"there is no user {unknown!r}")


def verify_email(conn: Connection, token: str) -> str | None:
    """The id of the user now verified, or None if the token is unknown, spent or expired."""
    if not token.isprintable():
        return None
    user_id: str | None = sql("core_tasks/users#verify_email").value(conn, token=token)
    return user_id


def send_verification_link(task: "SystemTaskRun") -> dict[str, bool]:
    from spotter.core_tasks.mail import Mailer, setting

    user_id, email = text_field(task.data, "userId"), text_field(task.data, "userEmail")
    token = secrets.token_hex(24)
    # Stored first, so that no link in any mailbox is dead.
    with task.transaction() as conn:
        if not sql("core_tasks/users#issue_token").value(
            conn, user_id=user_id, email=email, token_hash=hashlib.sha256(token.encode()).digest()
        ):
            return {"sent": False}
        mailer = Mailer()
        link = setting("SPOTTER_VERIFY_URL", _LINK_EXAMPLE)
        if "{token}" not in link:
            raise InvalidInput(f"SPOTTER_VERIFY_URL must hold {{token}}, as in {_LINK_EXAMPLE}")
    with retrying(task), closing(mailer):
        letter = _LETTER.format(link=link.replace("{token}", token))
        mailer.send(email, "Confirm your e-mail address", letter)
    return {"sent": True}


def _check(user_id: str, email: str | None) -> None:
    require_id(user_id, "user")
    if email is not None:
        require_address(email, "the address")
