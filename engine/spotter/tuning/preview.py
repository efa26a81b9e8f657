"""What saving some settings, and the sweep after it, would do."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from spotter.coaching.fates import about_silent_runs
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.messages.foresight import foresee
from spotter.coaching.messages.verdicts import Unsaved
from spotter.coaching.settings.parsing import parse_settings
from spotter.coaching.settings.saving import Change, check_change, notices
from spotter.coaching.settings.stored import stored_automations
from spotter.coaching.settings.warnings import Warnings
from spotter.coaching.sweep.apply import tend
from spotter.coaching.sweep.batches import Batch, plan_batches
from spotter.coaching.sweep.forecast import forecast
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction
from spotter.tuning.messages import next_drafts

Load = Counter[tuple[str, str]]
"""Live items, by studio and coach."""


def preview(tx: Transaction, document: Any) -> dict[str, Any]:
    """Covers the automations in `document`. It takes no lock and writes nothing."""
    settings = parse_settings(document, tx.library, partial(stored_automations, tx))
    warnings = Warnings(settings, tx.library)
    triggers = {tx.library.catalogue[each.type] for each in settings.values()}
    tx.wait_for([*OWNER_SOURCES, *warnings.sources, *triggers])
    change = check_change(tx, settings)
    tally = Tally()
    shift: Load = Counter()
    studio_ids = sorted(change.by_studio)
    loads = tx.query("tuning/tuning#coach_load").rows(studio_ids=studio_ids)
    for batch in plan_batches(tx, studio_ids):
        _preview_batch(tx, change, batch, tally, shift)
    before = Counter({(row.studio_id, row.coach_id): row.items for row in loads})
    shown = ("raised", "reopened", "closed", "reassigned", "runs", "messages")
    return {
        **{name: getattr(tally, name) for name in shown},
        "messageFates": tally.fates.as_json(),
        "coaches": [
            {
                "studioId": key[0],
                "coachId": key[1],
                "before": before[key],
                "after": before[key] + shift[key],
            }
            for key in sorted(before.keys() | shift.keys())
        ],
        "warnings": warnings.complete(tx),
        "notices": notices(tx, change) + about_silent_runs(tally.silent_runs),
    }


def _preview_batch(
    tx: Transaction, change: Change, batch: Batch, tally: Tally, shift: Load
) -> None:
    rows = change.rows(batch.selections[0].studio_ids)
    unsaved = rows.unsaved
    moved: dict[int, list[str]] = {}
    closing: set[int] = set()
    for selection in batch.selections:
        closing |= tend(tx, selection, list(rows.triggers), dry_run=True)
    for trigger in filter(tx.library.swept.__contains__, rows.triggers.values()):
        tx.require([trigger])
        studios = [row["studio_id"] for row in rows.automations if row["type"] == trigger.type]
        for selection in batch.selections:
            planned = forecast(tx, trigger, selection.only(studios), unsaved=unsaved.binds)
            tally.add(replace(planned.tally, closed=0))
            shift.update(planned.gained)
            closing |= planned.closed_ids
            moved |= planned.moved
    _count_messages(tx, batch, unsaved, tally)
    for item in tx.query("coaching/settings/settings#preview_resettling").run(**unsaved.binds):
        shift.subtract((item.studio_id, coach) for coach in item.owner_ids)
        tally.reassigned += not item.removed and item.new_owner_ids != item.owner_ids
        if item.removed or item.id in closing:
            tally.closed += 1
        else:
            shift.update(
                (item.studio_id, coach) for coach in moved.get(item.id, item.new_owner_ids)
            )


def _count_messages(tx: Transaction, batch: Batch, unsaved: Unsaved, tally: Tally) -> None:
    """The same sweep writes the messages of the other automations, and they share the caps."""
    drafts, tally.drafts = tally.drafts, []
    if any(draft["status"] == "pending" for draft in drafts):
        for selection in batch.selections:
            drafts += next_drafts(tx, selection, tx.library.swept, but=unsaved.keys)
    tally.fates.counts.update(
        verdict.outcome
        for verdict in foresee(tx, drafts, unsaved).drafts
        if (verdict.studio_id, verdict.trigger_type) in unsaved.keys
    )
    tally.messages = tally.fates.to_be_sent
