"""Messages that Spotter is holding back."""

from spotter.coaching.transaction import Transaction
from spotter.tuning.doctor.findings import Finding, counted, duration, warning

_MOST_SHOWN = 5


def surges(tx: Transaction) -> list[Finding]:
    held = tx.query("coaching/messages/surges#held").rows()
    more = f" (one of {len(held):,} surges)" if held[_MOST_SHOWN:] else ""
    return [
        warning(
            f"{counted(row.messages, 'message')} of {row.type} in studio {row.studio_id!r} held as "
            f"a surge, for another {duration(row.seconds_left)}{more}",
            "If a table is being restored, do nothing: what no longer matches is dropped. "
            "If they are right, `spotter messages release` sends them now.",
        )
        for row in held[:_MOST_SHOWN]
    ]
