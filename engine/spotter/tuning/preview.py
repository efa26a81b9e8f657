"""What saving some settings, and the sweep after it, would do."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from typing import Any

from spotter.coaching.automations import Change, check_change
from spotter.coaching.batches import Job, plan_jobs
from spotter.coaching.forecast import forecast
from spotter.coaching.library import Library
from spotter.coaching.settings import parse_settings
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Conditions
from spotter.db.connection import Connection
from spotter.tuning.rehearsal import rehearsal

Load = Counter[tuple[str, str]]
"""Live items, by studio and coach."""


def preview(
    conn: Connection, library: Library, document: Any, now: datetime | None
) -> dict[str, Any]:
    """Covers the automations in `document`. It takes no lock and writes nothing."""
    automations = parse_settings(document, library)
    tally = Tally()
    shift: Load = Counter()
    with rehearsal(conn, library):
        change = check_change(conn, library, automations)
        conditions = Conditions.read(conn, library, now)
        studio_ids = sorted(change.by_studio)
        loads = library.statement("tuning/coach_load").rows(conn, studio_ids=studio_ids)
        for job in plan_jobs(conn, library, studio_ids):
            _preview_job(conn, change, job, conditions, tally, shift)
    before = Counter({(row.studio_id, row.coach_id): row.items for row in loads})
    shown = ("raised", "reopened", "closed", "reassigned", "runs", "messages")
    return {
        **{name: getattr(tally, name) for name in shown},
        "coaches": [
            {
                "studioId": key[0],
                "coachId": key[1],
                "before": before[key],
                "after": before[key] + shift[key],
            }
            for key in sorted(before.keys() | shift.keys())
        ],
    }


def _preview_job(
    conn: Connection, change: Change, job: Job, conditions: Conditions, tally: Tally, shift: Load
) -> None:
    library, rows = change.library, change.rows(job.scopes[0].studio_ids)
    injected = rows.binds
    closing: set[int] = set()
    for trigger in rows.triggers.values():
        if not trigger.swept or trigger.type not in library.triggers:
            continue
        conditions.require(library.reads(trigger))
        studios = [row["studio_id"] for row in rows.automations if row["type"] == trigger.type]
        for scope in job.scopes:
            planned = forecast(
                conn, library, trigger, scope.only(studios), conditions.now, injected=injected
            )
            tally.add(replace(planned.tally, closed=0))
            shift.update(planned.gained)
            closing |= planned.closed_ids
    for item in library.statement("tuning/resettled", scope="studios", injected=True).run(
        conn, **injected
    ):
        shift.subtract((item.studio_id, coach) for coach in item.owner_ids)
        tally.reassigned += not item.removed and item.new_owner_ids != item.owner_ids
        if item.removed or item.id in closing:
            tally.closed += 1
        else:
            shift.update((item.studio_id, coach) for coach in item.new_owner_ids)
