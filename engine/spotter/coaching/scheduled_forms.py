"""Raising FORM_SENT for assignments that became visible because their time came."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from spotter.coaching.batch_sweep import Findings
from spotter.coaching.batches import STUDIOS_PER_BATCH
from spotter.coaching.isolation import isolating
from spotter.coaching.library import Library
from spotter.coaching.raising import Usage, apply_trigger
from spotter.coaching.scope import Scope
from spotter.coaching.studios import live_studios, usages
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Conditions, OpenTransaction
from spotter.db.connection import Connection

TYPE = "FORM_SENT"
BATCH = 200


def raise_due_forms(
    transaction: OpenTransaction, library: Library, now: datetime | None
) -> Findings:
    findings = Findings()
    if TYPE not in library.triggers:
        return findings
    with transaction() as conn:
        now = Conditions.read(conn, library, now).now
        in_use = usages(conn, library, [library.triggers[TYPE]], live_studios(conn, library))
    for usage in in_use:
        due = []
        for start in range(0, len(usage.studio_ids), STUDIOS_PER_BATCH):
            with transaction() as conn:
                studios = usage.studio_ids[start : start + STUDIOS_PER_BATCH]
                found, errors = isolating(conn, studios, partial(_due, conn, library, now))
            due += [row for rows in found for row in rows]
            findings.fail(TYPE, errors)
        due.sort()
        for start in range(0, len(due), BATCH):
            batch = due[start : start + BATCH]
            with transaction() as conn:
                studios = sorted({row.studio_id for row in batch})
                tallies, errors = isolating(
                    conn, studios, partial(_raise, conn, library, usage, batch, now)
                )
            findings.fail(TYPE, errors)
            for tally in tallies:
                findings.steps[TYPE].add(replace(tally, items=[]))
    return findings


def _due(conn: Connection, library: Library, now: datetime, studios: Sequence[str]) -> list[Any]:
    trigger = library.triggers[TYPE]
    statement = library.statement("events/due_forms", trigger, scope="trainees")
    return statement.rows(conn, **trigger.binds, studio_ids=list(studios), now=now)


def _raise(
    conn: Connection,
    library: Library,
    usage: Usage,
    batch: list[Any],
    now: datetime,
    studios: Sequence[str],
) -> Tally:
    scope = Scope.subjects([row for row in batch if row.studio_id in studios])
    return apply_trigger(conn, library, usage, scope, now, prompt=False)
