"""Checks that notifications and verification links are getting mailed."""

from spotter.coaching.transaction import Transaction
from spotter.db.templates import sql
from spotter.tuning.doctor.findings import (
    LATE_SECONDS,
    START_A_WORKER,
    Finding,
    duration,
    fault,
    ok,
    warning,
)
from spotter.wording import counted

_ADVICE = "Check the mail server, and SPOTTER_SMTP_URL and SPOTTER_MAIL_FROM where workers run."


def waiting(tx: Transaction) -> list[Finding]:
    findings = []
    mail = sql("core_tasks/notifications#unsent_mail").row(tx.conn)
    is_late = mail.untried_for > LATE_SECONDS
    if mail.total and (mail.error or is_late):
        message = (
            f"{counted(mail.total, 'notification')} waiting to be mailed, the oldest for "
            f"{duration(mail.oldest_wait)}: {mail.error or 'no worker has tried'}"
        )
        advice = _ADVICE if mail.error else START_A_WORKER
        findings.append((fault if is_late else warning)(message, advice))
    links = sql("core_tasks/users#unsent_links").row(tx.conn)
    if links.total:
        findings.append(
            warning(
                f"{counted(links.total, 'verification link')} unsent: {links.error}",
                f"{_ADVICE} `spotter tasks retry` sends one that has failed.",
            )
        )
    return findings or [ok("none is held up")]
