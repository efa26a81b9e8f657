"""Following changes: the trainees that the host has noted are swept, many at a time."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.narrowing import in_ever_smaller_parts
from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Database
from spotter.db.connection import Connection
from spotter.db.faults import is_passing
from spotter.db.templates import sql

_NOTES_PER_SET = 5000
# A set costs much the same for one note as for hundreds, so a stream of them is left to gather.
_SECONDS_BETWEEN_SETS = 0.25
_SECONDS_AFTER_A_PASSING_FAULT = 2
_SECONDS_AFTER_AN_ERROR = 60


def noted_studios(conn: Connection, now: datetime | None) -> list[str]:
    query = sql("coaching/sweep/notes#studios")
    return list(query.value(conn, now=now, limit=STUDIOS_PER_BATCH))


def follow_changes(db: Database, stops_within: Callable[[float], bool]) -> Iterator[Tallies]:
    """What each set did, until no note is due but those of busy studios."""

    def due() -> list[str]:
        with db.reading() as tx:
            return noted_studios(tx.conn, db.now)

    while studios := due():
        taken = 0
        for notes, tallies in in_ever_smaller_parts(studios, partial(_sweep_a_set, db)):
            taken += notes
            yield tallies
        gathering = taken < _NOTES_PER_SET // 2
        if not (taken and due()) or stops_within(_SECONDS_BETWEEN_SETS if gathering else 0):
            return


def _sweep_a_set(db: Database, studios: Sequence[str]) -> tuple[int, Tallies]:
    """The notes go in the transaction that acts on them, so none is lost."""
    with db.writing(studios) as tx:
        share = _NOTES_PER_SET // max(len(tx.studios), 1)
        rows = tx.query("coaching/sweep/notes#take").rows(studio_ids=tx.studios, share=share)
        noted = Selection.trainees({row.studio_id: row.client_ids for row in rows})
        tallies = sweep_held(tx, noted, tx.library.item_types) if rows else Tallies()
        causes = {failure.studio_id: failure.cause for failure in tallies.failures}
        for row in (row for row in rows if row.studio_id in causes):
            passing = is_passing(causes[row.studio_id])
            seconds = _SECONDS_AFTER_A_PASSING_FAULT if passing else _SECONDS_AFTER_AN_ERROR
            tx.query("coaching/sweep/notes#put_back").run(**row._asdict(), seconds=seconds)
    return sum(row.notes for row in rows), tallies
