"""Why a trainee has an item, or has none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import psycopg

from spotter.coaching.events.handling import EventKind, find_subject
from spotter.coaching.fates import REMEDIES, SILENT_RUN, without_errors
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.messages.verdicts import Verdict
from spotter.coaching.selection import Selection
from spotter.coaching.settings.automation import whole_numbers
from spotter.coaching.studios import enabled_types, live_studios
from spotter.coaching.transaction import Transaction
from spotter.db.connection import atomic, describe
from spotter.tuning.gates import filled_gate
from spotter.tuning.messages import messages_of

Answer = dict[str, Any]
"""One row of `why`. A `Verdict` is the last check's, on a message."""

_LIVE = {
    "OPEN": "its item is open",
    "SNOOZED": "its item is snoozed",
    "running": "its flow is under way",
}


def why(
    tx: Transaction, studio_id: str, client_id: str, type: str | None, causes: bool = True
) -> list[Answer]:
    """An answer for each block of each trigger, and for each entity where there are several."""
    library = tx.library
    triggers = [library.trigger(type)] if type else list(library.catalogue.values())
    tx.wait_for(OWNER_SOURCES)
    live = live_studios(tx, [studio_id])
    selection, _ = find_subject(tx, EventKind("clients"), studio_id, client_id, tx.now)
    on = {each.type for each in enabled_types(tx, triggers, live)}
    event_types = [trigger.type for trigger in triggers if not trigger.swept]
    raised = tx.query("tuning/tuning#event_items", None, selection).rows(types=event_types)
    answers = []
    for trigger in triggers:
        if own := [_raised_by_event(row) for row in raised if row.type == trigger.type]:
            answers += own
        elif not live:
            answers.append(_unjudged(trigger, "the studio is deleted"))
        elif trigger.type in library.disabled:
            answers.append(_unjudged(trigger, "off: disabled for the whole platform"))
        elif trigger.type not in library.triggers:
            answers.append(_unjudged(trigger, "off: it reads a source that is absent"))
        elif trigger.type not in on:
            answers.append(_unjudged(trigger, "off"))
        elif not trigger.swept:
            answers.append(_unjudged(trigger, "on, and raised by its event, not by a sweep"))
        elif objection := tx.objection([trigger]):
            answers.append(_unjudged(trigger, f"fails: {objection}"))
        else:
            answers += _judge(tx, trigger, selection, causes)
    new, stored = messages_of(tx, selection, studio_id, client_id) if live else ([], [])
    if not causes:
        stored = [
            replace(m, reason=without_errors(m.reason, finished=m.fate not in ("send", "held")))
            for m in stored
        ]
    return [_with_messages(answer, new, stored) for answer in answers]


def why_owners(tx: Transaction, studio_id: str, client_id: str) -> list[Answer]:
    tx.wait_for(OWNER_SOURCES)
    found = tx.query("tuning/tuning#owners").rows(studio_id=studio_id, client_id=client_id)
    return [row._asdict() for row in found]


def _unjudged(trigger: TriggerType, reason: str) -> Answer:
    blank = dict.fromkeys(("block", "entity", "key", "status", "threshold", "unit"))
    return {"type": trigger.type, "matches": False, "reason": reason, **blank, "evidence": {}}


def _raised_by_event(row: Any) -> Answer:
    state = _LIVE.get(row.status) or f"its item is closed ({row.resolution})"
    return {
        "matches": True,
        "reason": f"raised by its event; {state}",
        "evidence": row.figures,
        "threshold": None,
        "unit": None,
        **{name: getattr(row, name) for name in ("type", "block", "entity", "key", "status")},
    }


def _judge(
    tx: Transaction, trigger: TriggerType, selection: Selection, causes: bool
) -> list[Answer]:
    try:
        with atomic(tx.conn):
            rows = tx.query("tuning/tuning#why", trigger, selection).rows()
    except psycopg.Error as error:
        cause = describe(error) if causes else "the platform's operators can see why"
        return [_unjudged(trigger, f"fails: {cause}")]
    if not rows:
        return [_unjudged(trigger, "the trainee is missing from the source")]
    return [
        {
            "type": trigger.type,
            "matches": row.matches,
            "reason": _reason(trigger, row),
            "has_message": row.has_message,
            "block": row.block,
            "entity": row.entity,
            "key": row.next_key if row.matches and row.action == "start" else row.key,
            "status": None if row.matches and row.action == "start" else row.status,
            "evidence": row.figures,
            **_threshold(trigger, row),
        }
        for row in rows
    ]


def _threshold(trigger: TriggerType, row: Any) -> Answer:
    """A rule whose threshold differs between trainees gives it as `allowedDays`."""
    if "allowedDays" in row.figures:
        return {"threshold": row.figures["allowedDays"], "unit": "days"}
    if trigger.measure == "none" or row.threshold is None:
        return {"threshold": None, "unit": None}
    return {
        "threshold": whole_numbers(float(row.threshold)),
        "unit": row.unit if trigger.timed else None,
    }


def _reason(trigger: TriggerType, row: Any) -> str:
    if row.ineligible:
        return str(row.ineligible)
    if row.entity is None:
        return trigger.no_rows
    if row.matches and row.is_silent:
        return f"{_LIVE[row.status]}; {SILENT_RUN} (see {REMEDIES[SILENT_RUN]})"
    if row.matches and row.status in _LIVE:
        return _LIVE[row.status]
    if row.gate is not None:
        return filled_gate(row.gate, row.threshold, row.unit, row.figures)
    if row.action == "start":
        return "the next sweep starts its flow" if row.has_flow else "the next sweep raises it"
    if row.action == "cool down":
        return f"its cooldown lasts until {row.cooldown_ends_on}"
    if row.action == "reopen" and row.objection:
        return f"its flow stays cancelled, since {row.objection}"
    if row.action == "reopen":
        return "the next sweep reopens it"
    if row.later and trigger.repeats:
        return f"ended on {row.ended_on}, and set to be raised only once"
    ending = "closed by a coach" if row.status == "DONE" else "its flow ended"
    return f"{ending} on {row.ended_on}, same episode"


def _with_messages(answer: Answer, new: Sequence[Verdict], stored: Sequence[Verdict]) -> Answer:
    """Adds what becomes of its episode's messages. The reason tells of those that are kept back."""
    key = answer["type"], answer["entity"], answer["block"]
    begun = answer["status"] is not None
    own = sorted(
        (m for m in (stored if begun else new) if (m.trigger_type, m.entity, m.block) == key),
        key=lambda message: message.place,
    )
    told = (m for m in own if m.fate == "held" or (answer["matches"] and m.reason))
    notes = [f"message {fate}" for fate in dict.fromkeys(m.outcome for m in told)]
    if answer.pop("has_message", False) and answer["status"] in _LIVE and not own:
        notes.append("it was raised with no message, and only a new item gets one")
    return answer | {
        "reason": "; ".join([answer["reason"], *notes]),
        "messages": [{**m.outcome.as_json(), "body": m.body} for m in own],
    }
