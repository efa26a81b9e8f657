"""What an event does. A caller's connection and a worker's run the same code."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import psycopg

from spotter.coaching.library.catalogue import as_parameter
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType
from spotter.coaching.sweep.apply import apply_trigger, sync_owners
from spotter.coaching.sweep.batch import Batch
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction
from spotter.db.connection import atomic, describe
from spotter.errors import NotFound, SpotterError

_NOUNS = {"clients": "trainee"}


@dataclass(frozen=True)
class EventKind:
    subjects: str
    """The source that the event's id belongs to."""
    raises: tuple[str, ...] = ()
    does: Literal["raise", "sync_owners", "sweep"] = "raise"


class NotNow(SpotterError):
    """The event is sound, but this transaction cannot act on it."""


@dataclass
class Outcome(Tally):
    """What an event function did. Iterating gives the items it raised."""

    queued: bool = False
    """All or part of the work was left to a worker."""
    errors: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def handle(
    tx: Transaction, kind: EventKind, studio_id: str, id: str, called_at: datetime | None = None
) -> Outcome:
    library = tx.library
    selection, enabled = find_subject(tx, kind, studio_id, id)
    if kind.does == "raise":
        return _raise_each(tx, enabled, selection, called_at or tx.now)
    _take_studio(tx, studio_id)
    if kind.does == "sync_owners":
        tx.require(OWNER_SOURCES)
        return Outcome(reassigned=sync_owners(tx, selection, library.item_types))
    tallies = Batch(tx, selection, library.item_types).sweep(enabled)
    errors = [f"{failure.type or 'owner sync'}: {failure.error}" for failure in tallies.failures]
    return Outcome(errors=errors).add(tallies.total)


def find_subject(
    tx: Transaction, kind: EventKind, studio_id: str, id: str
) -> tuple[Selection, list[EnabledType]]:
    """The event's trainee, and those of its types that are on."""
    library = tx.library
    raised = [library.triggers[type] for type in kind.raises if type in library.triggers]
    triggers = library.swept if kind.does == "sweep" else raised
    subject = tx.query("coaching/events/events#subject", subjects=kind.subjects).row(
        studio_id=studio_id, subject_id=id, catalogue=as_parameter(triggers)
    )
    if subject is None:
        noun = _NOUNS.get(kind.subjects, kind.subjects.replace("_", " ").removesuffix("s"))
        raise NotFound(f"studio {studio_id!r} has no {noun} {id!r}")
    on = {each["type"]: EnabledType(**each) for each in subject.enabled_types}
    enabled = [on[trigger.type] for trigger in triggers if trigger.type in on]
    return Selection.trainee(studio_id, subject.client_id, id), enabled


def _take_studio(tx: Transaction, studio_id: str) -> None:
    if tx.isolation == "repeatable read":
        raise NotNow("the transaction's snapshot may be older than the last sweep")
    tx.take_studios([studio_id])
    if not tx.studios:
        raise NotNow("another transaction is writing this studio")


def _raise_each(
    tx: Transaction, enabled: list[EnabledType], selection: Selection, called_at: datetime
) -> Outcome:
    outcome = Outcome()
    for each in enabled:
        trigger = tx.library.catalogue[each.type]
        if trigger.swept and not each.flows:  # Its blocks are left to the sweep.
            continue
        try:
            if trigger.swept:
                _take_studio(tx, selection.studio_ids[0])
                tx.require(tx.library.reads(trigger))
            with atomic(tx.conn):
                outcome.add(apply_trigger(tx, each, selection, called_at=called_at))
        except NotNow:
            outcome.queued = True
        except (psycopg.Error, SpotterError) as error:
            if tx.conn.closed:
                raise
            cause = describe(error) if isinstance(error, psycopg.Error) else error
            outcome.errors.append(f"{each.type}: {cause}")
    return outcome
