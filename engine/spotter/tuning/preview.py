"""What saving some settings, and the sweep after it, would do."""

from collections import Counter
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from typing import Any

from spotter.coaching.fates import about_silent_runs
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.messages.foresight import foresee
from spotter.coaching.messages.verdicts import Unsaved, Verdict
from spotter.coaching.settings.parsing import Settings, parse_settings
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

_SAMPLES = 3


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
    samples: list[Verdict] = []
    for batch in plan_batches(tx, studio_ids):
        samples += _preview_batch(tx, change, batch, tally, shift)
        samples = nsmallest(_SAMPLES, samples, key=lambda each: each.fate == "dropped")
    before = Counter({(row.studio_id, row.coach_id): row.items for row in loads})
    shown = ("raised", "reopened", "closed", "reassigned", "runs", "messages")
    return {
        **{name: getattr(tally, name) for name in shown},
        "messageFates": tally.fates.as_json(),
        "messageSamples": [_sample(m.studio_id, m.client_id, m.body, m.fate) for m in samples]
        or _samples_from_a_live_item(tx, settings),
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


def _sample(studio_id: str, client_id: str, body: str, fate: str | None) -> dict[str, Any]:
    return {"studioId": studio_id, "clientId": client_id, "body": body, "fate": fate}


def _samples_from_a_live_item(tx: Transaction, settings: Settings) -> list[dict[str, Any]]:
    """Most edits write no message at once, yet their author wants to see how one will read."""
    for automation in settings.values():
        if bodies := [body for body in automation.bodies().values() if body.strip()]:
            studio_id, type = automation.key
            values = {"studio_id": studio_id, "type": type, "bodies": bodies[:_SAMPLES]}
            query = tx.query("tuning/tuning#worded_for_a_live_item")
            found = query.rows(**tx.library.catalogue[type].binds | values)
            return [_sample(studio_id, row.client_id, row.body, None) for row in found]
    return []


def _preview_batch(
    tx: Transaction, change: Change, batch: Batch, tally: Tally, shift: Load
) -> list[Verdict]:
    """Returns the messages that it counted."""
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
    messages = _count_messages(tx, batch, unsaved, tally)
    for item in tx.query("coaching/settings/settings#preview_resettling").run(**unsaved.binds):
        shift.subtract((item.studio_id, coach) for coach in item.owner_ids)
        tally.reassigned += not item.removed and item.new_owner_ids != item.owner_ids
        if item.removed or item.id in closing:
            tally.closed += 1
        else:
            shift.update(
                (item.studio_id, coach) for coach in moved.get(item.id, item.new_owner_ids)
            )
    return [each for each in messages if each.body]


def _count_messages(tx: Transaction, batch: Batch, unsaved: Unsaved, tally: Tally) -> list[Verdict]:
    """The same sweep writes the messages of the other automations, and they share the caps."""
    drafts, tally.drafts = tally.drafts, []
    if any(draft["status"] == "pending" for draft in drafts):
        for selection in batch.selections:
            drafts += next_drafts(tx, selection, tx.library.swept, but=unsaved.keys)
    judged = foresee(tx, drafts, unsaved).drafts
    own = [each for each in judged if (each.studio_id, each.trigger_type) in unsaved.keys]
    tally.fates.counts.update(each.outcome for each in own)
    tally.messages = tally.fates.to_be_sent
    return own
