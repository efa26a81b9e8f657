"""Raising FORM_SENT for assignments that became visible because their time came."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType, enabled_types, live_studios
from spotter.coaching.sweep.apply import apply_trigger
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import Database, Transaction

TYPE = "FORM_SENT"
BATCH = 200


def raise_due_forms(db: Database) -> Tallies:
    tallies, due = Tallies(), []
    with db.reading() as tx:
        trigger = tx.library.triggers.get(TYPE)
        found = enabled_types(tx, [trigger], live_studios(tx)) if trigger else []
    for enabled in found:
        for start in range(0, len(enabled.studio_ids), STUDIOS_PER_BATCH):
            with db.reading() as tx:
                studios = enabled.studio_ids[start : start + STUDIOS_PER_BATCH]
                parts, errors = tx.isolating(studios, partial(_due, tx), trigger)
            due += [row for rows in parts for row in rows]
            tallies.record(TYPE, (), errors)
        due.sort()
        for start in range(0, len(due), BATCH):
            batch = due[start : start + BATCH]
            with db.writing() as tx:
                studios = sorted({row.studio_id for row in batch})
                tallies.record(
                    TYPE, *tx.isolating(studios, partial(_raise, tx, enabled, batch), trigger)
                )
    return tallies


def _due(tx: Transaction, studios: Sequence[str]) -> list[Any]:
    trigger = tx.library.catalogue[TYPE]
    return tx.query("coaching/events/events#due_forms", trigger, Selection(studios)).rows()


def _raise(
    tx: Transaction, enabled: EnabledType, batch: list[Any], studios: Sequence[str]
) -> Tally:
    rows = [row for row in batch if row.studio_id in studios]
    fell_due: dict[str, dict[str, str]] = {studio: {} for studio in studios}
    for row in rows:
        fell_due[row.studio_id][row.subject_id] = row.due_at.isoformat()
    tally = apply_trigger(tx, enabled, Selection.subjects(rows), fell_due=json.dumps(fell_due))
    return replace(tally, drafts=[])
