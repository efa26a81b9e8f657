"""The last check of due messages, with what it decides written down."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from spotter.coaching.fates import Fate, Fates
from spotter.coaching.held_up import HeldUp
from spotter.coaching.messages.verdicts import Asked, Judge, Verdict
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction


def last_check(
    tx: Transaction, due: Sequence[Any], held_up: HeldUp
) -> tuple[list[Verdict], Tallies]:
    """`due` has the `ids` of locked messages, in a row for each type and studio. Returns those
    that may go now. The others are dropped, held, or left as they are if their check met a lock."""
    judge, tallies = Judge(tx), Tallies()
    verdicts = judge.verdicts(
        Asked(row.studio_id, place, row.type) for row in due for place in row.ids
    )
    if changed := [_changes(each) for each in verdicts if each.changes or each.fate != "send"]:
        tx.query("coaching/messages/verdicts#enforce").run(verdicts=json.dumps(changed))
    places = {(row.type, row.studio_id): row.ids for row in due}
    for type, errors in judge.errors.items():
        tallies.record(type, (), errors)
        for studio, error in held_up.sort_out(type, errors):
            postpone = tx.query("coaching/messages/verdicts#postpone")
            postpone.run(studio_id=studio, places=places[type, studio], error=error)
    return [each for each in verdicts if each.fate == "send"], tallies


def unsent(tx: Transaction, since: datetime) -> Fates:
    """What the last check is holding, and what it has dropped since then."""
    rows = tx.query("coaching/messages/verdicts#unsent").rows(since=since)
    return Fates(Counter({Fate(row.fate, row.reason, row.until): row.messages for row in rows}))


def _changes(verdict: Verdict) -> dict[str, Any]:
    names = ("studio_id", "place", "fate", "reason", "body")
    return {name: getattr(verdict, name) for name in names} | (verdict.changes or {})
