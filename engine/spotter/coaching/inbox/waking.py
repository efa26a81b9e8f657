"""Ending snoozes on time. Each trainee is swept first, so an item that has lapsed just closes."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.narrowing import in_ever_smaller_parts
from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Database, StudioBusy


def due_snoozes(db: Database, limit: int, skipped: Collection[str] = ()) -> list[Any]:
    with db.reading() as tx:
        return tx.query("coaching/inbox/inbox#due_snoozes").rows(limit=limit, skipped=[*skipped])


def wake_due_items(db: Database, stopped: Callable[[], bool]) -> Tallies:
    tallies = Tallies()
    stuck: set[str] = set()
    while not stopped() and (due := due_snoozes(db, STUDIOS_PER_BATCH, stuck)):
        studios = sorted({row.studio_id for row in due})
        progress = Tallies()
        for part in in_ever_smaller_parts(studios, partial(_wake, db, due)):
            progress.merge(part)
        if not (progress.total.woken or progress.total.closed):  # Others hold them all.
            stuck.update(studios)
        tallies.merge(progress)
    return tallies


def _wake(db: Database, due: list[Any], studios: Sequence[str]) -> Tallies:
    with db.writing(studios) as tx:
        rows = [row for row in due if row.studio_id in tx.studios]
        types = sorted({type for row in rows for type in row.types})
        tallies = sweep_held(tx, Selection.subjects(rows), types) if rows else Tallies()
    tallies.record(None, (), {id: StudioBusy() for id in studios if id not in tx.studios})
    return tallies
