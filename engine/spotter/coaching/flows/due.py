"""Finding the runs whose waits have ended, and moving them on in sets."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Any

from spotter.coaching.flows.walking import advance_runs
from spotter.coaching.held_up import HeldUp
from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.messages.surges import InParts, hold_surges
from spotter.coaching.narrowing import Errors, in_ever_smaller_parts
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import Database, StudioBusy

# The costliest conditions that a save allows must fit in the time that a transaction may sit idle.
RUNS_PER_BATCH = 1000


def due_runs(db: Database, limit: int, held_up: HeldUp) -> list[Any]:
    """The ids of due runs, in a row for each type and studio."""
    with db.reading() as tx:
        due = tx.query("coaching/flows/flows#due")
        return due.rows(
            types=[*tx.library.triggers.keys() - held_up.types],
            skipped=[*held_up.studios],
            limit=limit,
        )


def advance_due_runs(db: Database, stopped: Callable[[], bool]) -> Tallies:
    """Until none is due but those that met a lock, which stay due."""
    tallies = Tallies()
    held_up = HeldUp()
    in_parts: defaultdict[str, InParts] = defaultdict(InParts)
    while not stopped() and (due := due_runs(db, RUNS_PER_BATCH, held_up)):
        cut_short = sum(len(row.ids) for row in due) == RUNS_PER_BATCH
        for type, rows in groupby(due, lambda row: row.type):
            ids = {row.studio_id: row.ids for row in islice(rows, STUDIOS_PER_BATCH)}
            advance = partial(_advance, db, type, ids, held_up, in_parts[type], cut_short)
            for done in in_ever_smaller_parts(list(ids), advance):
                tallies.record(type, *done)
    return tallies


def _keys_as_json(ids: dict[str, list[int]], studios: Sequence[str]) -> str:
    return json.dumps([{"studio_id": studio, "id": id} for studio in studios for id in ids[studio]])


def _advance(
    db: Database,
    type: str,
    ids: dict[str, list[int]],
    held_up: HeldUp,
    in_parts: InParts,
    cut_short: bool,
    studios: Sequence[str],
) -> tuple[list[Tally], Errors]:
    def attempt(some: Sequence[str]) -> Tally:
        cancel = tx.query("coaching/flows/cancel", trigger, Selection(some))
        tally = advance_runs(tx, trigger, cancel.value(runs=_keys_as_json(ids, some)))
        hold_surges(tx, trigger, tally.drafts)
        return tally

    def with_more_due(some: list[str]) -> list[str]:
        """A run that has only just fallen due is new work, and no message waits for it."""
        more = tx.query("coaching/flows/flows#with_more_due", trigger)
        return list(more.value(studio_ids=some)) if cut_short else []

    with db.writing() as tx:
        if type not in tx.library.triggers:  # It has just been disabled.
            return [], {}
        trigger = tx.library.triggers[type]
        tx.take_studios(studios if trigger.swept else ())
        taken = tx.studios if trigger.swept else studios
        done, errors = tx.isolating(taken, attempt, trigger)
        errors |= {studio: StudioBusy() for studio in studios if studio not in taken}
        for studio, error in held_up.sort_out(type, errors):
            tx.query("coaching/flows/flows#postpone").run(
                runs=_keys_as_json(ids, [studio]), error=error
            )
        in_parts.after_part(tx, [d for each in done for d in each.drafts], taken, with_more_due)
    return [replace(tally, drafts=[]) for tally in done], errors
