"""The last look at due messages, which decides whether each may be sent."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any

from spotter.coaching.flows.due import keys_as_json
from spotter.coaching.held_up import HeldUp
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.narrowing import Errors
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction


def last_check(tx: Transaction, due: Sequence[Any], held_up: HeldUp) -> tuple[list[Any], Tallies]:
    """`due` has a row for each type and studio. Returns the messages that may go now."""
    cleared: list[Any] = []
    tallies = Tallies()
    for type, rows in groupby(due, lambda row: row.type):
        passed, errors = _check(tx, type, {row.studio_id: row.ids for row in rows}, held_up)
        tallies.record(type, (), errors)
        cleared += chain(*passed)
    return cleared, tallies


def _check(
    tx: Transaction, type: str, ids: dict[str, list[int]], held_up: HeldUp
) -> tuple[list[list[Any]], Errors]:
    trigger = tx.library.triggers.get(type)

    def attempt(studios: Sequence[str]) -> list[Any]:
        check = tx.query("coaching/messages/last_check", trigger, Selection(studios))
        return check.rows(messages=keys_as_json(ids, studios))

    # An event's message is not matched again, so its matcher's sources do not matter.
    rechecked = trigger if trigger and trigger.swept else None
    passed, errors = tx.isolating(list(ids), attempt, rechecked, OWNER_SOURCES)
    for studio, error in held_up.sort_out(type, errors):
        postpone = tx.query("coaching/messages/messages#postpone")
        postpone.run(studio_id=studio, ids=ids[studio], error=error)
    return passed, errors
