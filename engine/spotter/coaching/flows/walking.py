"""Taking runs through their flows. SQL does the steps, and Python answers the branches."""

import json
import logging
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.query import Query
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction
from spotter.runtime.expressions import ExpressionError, compile_condition

log = logging.getLogger("spotter.flows")


def advance_runs(
    tx: Transaction, trigger: TriggerType, runs: str | None, *, list_items: bool = False
) -> Tally:
    legs = walk(tx.query("coaching/flows/advance", trigger), runs, list_items=list_items)
    return reduce(Tally.add, legs, Tally())


def walk(query: Query, runs: str | None, **values: Any) -> Iterator[Any]:
    """Move a JSON list of runs on until each waits or ends: a statement for each branch depth."""
    while runs:
        yield (leg := query.row(**values, runs=runs))
        answered = [
            {
                **each["run"],
                "answer": each["condition"] and _holds(each["condition"], each["scope"]),
            }
            for each in leg.unfinished or ()
        ]
        runs = json.dumps(answered) if answered else None


def _holds(condition: str, scope: dict[str, Any]) -> bool:
    try:
        return compile_condition(condition)(scope)
    except ExpressionError as error:  # It built too long a text, which must not stop other runs.
        _note_failure(condition, str(error))
        return False


@lru_cache
def _note_failure(condition: str, error: str) -> None:
    log.warning("a branch takes its `else`, since its condition failed: %s", error)
