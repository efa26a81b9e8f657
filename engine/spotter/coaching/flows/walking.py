"""Taking runs through their flows. SQL does the steps, and Python answers the branches."""

import json
import logging
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction
from spotter.runtime.expressions import ExpressionError, compile_condition, condition_names

log = logging.getLogger("spotter.flows")


def advance_runs(
    tx: Transaction, trigger: TriggerType, runs: str | None, *, list_items: bool = False
) -> Tally:
    query = tx.query("coaching/flows/advance", trigger)
    return reduce(Tally.add, walk(tx, trigger, query, runs, list_items=list_items), Tally())


def walk(
    tx: Transaction, trigger: TriggerType, query: Query, runs: str | None, /, **values: Any
) -> Iterator[Any]:
    """Move a JSON list of runs on until each waits or ends: a statement for each branch depth."""
    while runs:
        yield (leg := query.row(**values, runs=runs))
        _refresh_current(tx, trigger, leg.unfinished or [])
        answered = [
            {
                **each["run"],
                "answer": each["condition"] and _holds(each["condition"], each["scope"]),
            }
            for each in leg.unfinished or ()
        ]
        runs = json.dumps(answered) if answered else None


class _Subject(NamedTuple):
    studio_id: str
    client_id: str
    subject_id: str | None


def _refresh_current(tx: Transaction, trigger: TriggerType, unfinished: list[Any]) -> None:
    """Runs the matcher again, but only for the runs whose branch reads `current` after a wait."""
    stale = [
        (each["scope"], *each["subject"])
        for each in unfinished
        if each["subject"] and each["condition"] and "current" in condition_names(each["condition"])
    ]
    if not stale:
        return
    subjects = {
        _Subject(studio, client, None if trigger.swept else entity)
        for _, studio, client, entity in stale
    }
    rows = tx.query("coaching/flows/flows#current", trigger, Selection.subjects([*subjects])).run()
    current = {(row.studio_id, row.entity): row.evidence for row in rows}
    for scope, studio, _, entity in stale:
        scope["current"] = current.get((studio, entity))


def _holds(condition: str, scope: dict[str, Any]) -> bool:
    try:
        return compile_condition(condition)(scope)
    except ExpressionError as error:  # It built too long a text, which must not stop other runs.
        _note_failure(condition, str(error))
        return False


@lru_cache
def _note_failure(condition: str, error: str) -> None:
    log.warning("a branch takes its `else`, since its condition failed: %s", error)
