"""Checks that messages and item webhooks are going out."""

from spotter.coaching.transaction import Transaction
from spotter.tuning.doctor.findings import (
    LATE_SECONDS,
    Finding,
    duration,
    fault,
    ok,
    warning,
)
from spotter.wording import counted

_MOST_SHOWN = 5


def messages(tx: Transaction) -> list[Finding]:
    outbox = tx.query("tuning/doctor#outbox").row(disabled=[*tx.library.disabled])
    findings = _surges(tx)
    route = tx.query("coaching/delivery/routes#status").row(route="messages")
    if route.paused_at:
        findings.append(
            warning(
                f"delivery has been paused since {route.paused_at:%Y-%m-%d %H:%M} UTC, "
                f"with {counted(outbox.due, 'message')} due",
                "Run `spotter messages resume`. They are dropped after 48 hours.",
            )
        )
    elif route.resting_until:
        findings.append(
            warning(
                f"the webhook has asked for no messages until {route.resting_until:%H:%M} UTC",
                "Delivery starts again by itself, or at once with `spotter messages resume`.",
            )
        )
    elif outbox.oldest_wait > LATE_SECONDS:
        findings.append(
            fault(
                f"{counted(outbox.due, 'message')} due and unsent, "
                f"the oldest for {duration(outbox.oldest_wait)}",
                "Run a worker with SPOTTER_PUSH_URL or --sender. They are dropped after 48 hours.",
            )
        )
    if outbox.retrying or outbox.failed:
        findings.append(
            warning(
                f"{counted(outbox.retrying, 'message')} being retried, "
                f"and {outbox.failed:,} failed in the last day",
                "`spotter messages --retrying` and `--status failed` show the sender's errors.",
            )
        )
    return findings or [ok(f"none is late; {outbox.pending:,} pending")]


def item_webhook(tx: Transaction) -> list[Finding]:
    status = tx.query("coaching/delivery/items#status").row()
    if status.longest_wait <= LATE_SECONDS:
        return [ok("no change of an item is late" if status.enabled else "the item webhook is off")]
    return [
        fault(
            f"{counted(status.waiting, 'change')} waiting for the item webhook, the oldest for "
            f"{duration(status.longest_wait)}{f': {status.error}' if status.error else ''}",
            "Run a worker with SPOTTER_ITEMS_URL, or stop it with `spotter inbox webhook off`.",
        )
    ]


def _surges(tx: Transaction) -> list[Finding]:
    held = tx.query("coaching/messages/surges#held").rows()
    more = f" (one of {len(held):,} surges)" if held[_MOST_SHOWN:] else ""
    return [
        warning(
            f"{counted(row.messages, 'message')} of {row.type} in studio {row.studio_id!r} held as "
            f"a surge, for at least another {duration(row.seconds_left)}{more}",
            "If a table is being restored, do nothing: what no longer matches is dropped. "
            "If they are right, `spotter messages release` sends them now.",
        )
        for row in held[:_MOST_SHOWN]
    ]
