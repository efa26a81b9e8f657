"""What a trigger would change, read from the plan that the sweep applies."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from spotter.coaching.flows.walking import walk
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction


@dataclass
class Forecast:
    tally: Tally = field(default_factory=Tally)
    closed_ids: set[int] = field(default_factory=set)
    moved: dict[int, list[str]] = field(default_factory=dict)
    """The new owners of each item whose entity has moved to another trainee."""
    gained: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Items raised or reopened, by studio and coach."""

    def give(self, studio_id: str, owner_ids: list[str]) -> None:
        self.gained.update((studio_id, coach) for coach in owner_ids)


def forecast(
    tx: Transaction,
    trigger: TriggerType,
    selection: Selection,
    *,
    muted: bool = False,
    unsaved: dict[str, Any] | None = None,
) -> Forecast:
    """By the stored settings, or by the rows of `unsaved` ones."""
    result, runs, values, injected = Forecast(), [], unsaved or {}, bool(unsaved)
    tally = result.tally
    plan = tx.query(
        "coaching/sweep/forecast",
        trigger,
        selection,
        injected=injected,
        all_on=False,
    )
    for row in plan.run(**values | selection.binds, muted=muted):
        if row.change in ("start", "start silent", "resume"):
            tally.runs += 1
            tally.silent_runs += row.change == "start silent"
            runs += [row.written] if row.written else []
        elif row.change == "tell":
            tally.drafts += json.loads(row.written or "[]")
        elif row.change == "close":
            result.closed_ids.add(row.id)
        elif row.change == "move":
            result.moved[row.id] = row.owner_ids
        else:
            result.give(row.studio_id, row.owner_ids)
            tally.raised += row.change == "raise"
            tally.reopened += row.change == "reopen"
    tally.closed = len(result.closed_ids)
    first_steps = tx.query("coaching/flows/flows#forecast", trigger, injected=injected)
    listed = f"[{','.join(runs)}]" if runs else None
    for leg in walk(tx, trigger, first_steps, listed, **values):
        tally.drafts += leg.drafts or ()
        for studio_id, owner_ids in leg.owners or ():
            tally.raised += 1
            result.give(studio_id, owner_ids)
    return result
