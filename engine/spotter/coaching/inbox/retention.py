"""Erasing the texts of old messages, runs and closed items."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta

from spotter.coaching.transaction import Database

_ROWS_PER_TRANSACTION = 5000


def erase_old_texts(db: Database, days: int, stopped: Callable[[], bool]) -> Counter[str]:
    """Studio by studio. Returns how many items, runs and messages it erased."""
    erased: Counter[str] = Counter()
    done = ""
    while not stopped():
        with db.writing() as tx:
            if (
                studio := tx.query("coaching/inbox/retention#next_studio").value(after=done)
            ) is None:
                break
            counts = tx.query("coaching/inbox/retention#erase_old_texts").row(
                studio_id=studio, before=tx.now - timedelta(days), most=_ROWS_PER_TRANSACTION
            )
        erased.update(counts._asdict())
        if max(counts) < _ROWS_PER_TRANSACTION:
            done = studio
    return erased
