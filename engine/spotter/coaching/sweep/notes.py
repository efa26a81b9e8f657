"""Following changes: the trainees that the host has noted are swept, many at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from time import monotonic

import psycopg

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.messages.surges import InParts
from spotter.coaching.narrowing import in_ever_smaller_parts
from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql

_NOTES_PER_SET = 5000
# A set costs much the same for one note as for hundreds, so a stream of them is left to gather.
_SECONDS_BETWEEN_SETS = 0.25
# A studio whose statement takes longer than this goes to the slow lane.
_QUICK_SECONDS = 1.0


@dataclass(frozen=True)
class Lane:
    """Each is a task of its own, so a slow studio keeps only other slow ones waiting."""

    slow: bool

    def is_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(self._studios(conn, now))

    def follow(self, db: Database, stops_within: Callable[[float], bool]) -> Iterator[Tallies]:
        """What each set did, until no note is due but those of busy studios."""

        def due() -> list[str]:
            with db.reading() as tx:
                return self._studios(tx.conn, db.now)

        if not self.slow:
            quick = min(_QUICK_SECONDS, db.timeouts.statement)
            db = replace(db, timeouts=replace(db.timeouts, statement=quick))
        in_parts = InParts()
        while studios := due():
            taken = 0
            for notes, tallies in in_ever_smaller_parts(
                studios, partial(self._sweep_a_set, db, in_parts)
            ):
                taken += notes
                yield tallies
            gathering = taken < _NOTES_PER_SET // 2
            if not (taken and due()) or stops_within(_SECONDS_BETWEEN_SETS if gathering else 0):
                return

    def _studios(self, conn: Connection, now: datetime | None) -> list[str]:
        limit = 1 if self.slow else STUDIOS_PER_BATCH
        query = sql("coaching/sweep/notes#studios")
        return list(query.value(conn, now=now, slow=self.slow, limit=limit))

    def _sweep_a_set(
        self, db: Database, in_parts: InParts, studios: Sequence[str]
    ) -> tuple[int, Tallies]:
        """The notes go in the transaction that acts on them, so none is lost."""
        started = monotonic()
        with db.writing(studios) as tx:
            share = _NOTES_PER_SET // max(len(tx.studios), 1)
            rows = tx.query("coaching/sweep/notes#take").rows(studio_ids=tx.studios, share=share)
            noted = Selection.trainees({row.studio_id: row.client_ids for row in rows})
            tallies = sweep_held(tx, noted, tx.library.item_types) if rows else Tallies()
            cut_short = {row.studio_id for row in rows if row.notes == share}
            in_parts.after_part(
                tx, tallies.take_drafts(), tx.studios, partial(_with_more_notes, tx, cut_short)
            )
            failed = {failure.studio_id for failure in tallies.failures}
            for row in (row for row in rows if row.studio_id in failed):
                tx.query("coaching/sweep/notes#put_back").run(**row._asdict())
            timed_out = any(
                isinstance(each.cause, psycopg.errors.QueryCanceled) for each in tallies.failures
            )
            # With several studios, a timeout has cut up the set instead.
            if rows and (timed_out or (self.slow and monotonic() - started > _QUICK_SECONDS)):
                tx.query("coaching/sweep/notes#set_aside").run(studio_id=rows[0].studio_id)
        return sum(row.notes for row in rows), tallies


def _with_more_notes(tx: Transaction, cut_short: set[str], studios: list[str]) -> list[str]:
    asked = [studio for studio in studios if studio in cut_short]
    return asked and list(tx.query("coaching/sweep/notes#with_more").value(studio_ids=asked))


QUICK, SLOW = Lane(slow=False), Lane(slow=True)
