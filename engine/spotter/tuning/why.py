"""Why a trainee has an item, or has none."""

from datetime import datetime
from typing import Any

import psycopg

from spotter.coaching.catalogue import PLACEHOLDER, Trigger
from spotter.coaching.library import Library
from spotter.coaching.scope import Scope
from spotter.coaching.settings import whole_numbers
from spotter.coaching.studios import require_studios, usages
from spotter.coaching.transaction import Conditions
from spotter.db.connection import Connection, atomic, describe
from spotter.errors import NotFound
from spotter.tuning.rehearsal import rehearsal

Verdict = dict[str, Any]

_LIVE = {
    "OPEN": "its item is open",
    "SNOOZED": "its item is snoozed",
    "running": "its flow is under way",
}


def why(
    conn: Connection,
    library: Library,
    studio_id: str,
    client_id: str,
    type: str | None,
    now: datetime | None,
) -> list[Verdict]:
    """A verdict for each block of each trigger, and for each entity where there are several."""
    triggers = [library.trigger(type)] if type else list(library.catalogue.values())
    with rehearsal(conn, library):
        live = require_studios(conn, library, [studio_id])
        finder = library.statement("events/subject", scope="trainee", subjects="clients")
        if finder.row(conn, studio_id=studio_id, subject_id=client_id, catalogue="[]") is None:
            raise NotFound(f"studio {studio_id!r} has no trainee {client_id!r}")
        conditions = Conditions.read(conn, library, now)
        on = {usage.type for usage in usages(conn, library, triggers, live)}
        scope = Scope.trainee(studio_id, client_id)
        verdicts = []
        for trigger in triggers:
            if not live:
                verdicts.append(_unjudged(trigger, "the studio is deleted"))
            elif trigger.type not in library.triggers:
                verdicts.append(_unjudged(trigger, "off: it reads a source that is absent"))
            elif trigger.type not in on:
                verdicts.append(_unjudged(trigger, "off"))
            elif not trigger.swept:
                verdicts.append(_unjudged(trigger, "on, and raised by its event, not by a sweep"))
            elif objection := conditions.objection(library.reads(trigger)):
                verdicts.append(_unjudged(trigger, f"fails: {objection}"))
            else:
                verdicts += _judge(conn, library, trigger, scope, conditions.now)
    return verdicts


def _unjudged(trigger: Trigger, reason: str) -> Verdict:
    blank = dict.fromkeys(("block", "entity", "key", "status"))
    return {"type": trigger.type, "matches": False, "reason": reason, **blank, "evidence": {}}


def _judge(
    conn: Connection, library: Library, trigger: Trigger, scope: Scope, now: datetime
) -> list[Verdict]:
    statement = library.statement("tuning/why", trigger, scope=scope.kind)
    try:
        with atomic(conn):
            rows = statement.rows(conn, **trigger.binds, **scope.binds, now=now)
    except psycopg.Error as error:
        return [_unjudged(trigger, f"fails: {describe(error)}")]
    return [
        {
            "type": trigger.type,
            "matches": row.matches,
            "reason": "; ".join(filter(None, [_reason(trigger, row), _message_note(row)])),
            "block": row.block,
            "entity": row.entity,
            "key": row.next_key if row.matches and row.action == "start" else row.key,
            "status": None if row.matches and row.action == "start" else row.status,
            "evidence": row.figures,
        }
        for row in rows
    ]


def _reason(trigger: Trigger, row: Any) -> str:
    if row.ineligible:
        return str(row.ineligible)
    if row.entity is None:
        return trigger.no_rows
    if row.matches and row.status in _LIVE:
        return _LIVE[row.status]
    if row.gate is not None:
        figures = {"threshold": float(row.threshold or 0), "unit": row.unit, **row.figures}
        return PLACEHOLDER.sub(
            lambda found: str(whole_numbers(figures.get(found[1], found[0]))), row.gate
        )
    if row.action == "start":
        return "the next sweep starts its flow" if row.has_flow else "the next sweep raises it"
    if row.action == "reopen":
        return "the next sweep reopens it"
    if row.later and trigger.repeats:
        return f"ended on {row.ended_on}, and set to be raised only once"
    ending = "closed by a coach" if row.status == "DONE" else "its flow ended"
    return f"{ending} on {row.ended_on}, same episode"


def _message_note(row: Any) -> str | None:
    return f"message held until {row.message_held_until}" if row.message_held_until else None
