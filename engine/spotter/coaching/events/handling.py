"""What an event does. A caller's connection and a worker's run the same code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any, Literal

from spotter.coaching.library.catalogue import as_parameter
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.messages.foresight import count_fates
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType
from spotter.coaching.sweep.apply import apply_trigger, sync_owners
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import StudioBusy, Transaction
from spotter.db.faults import PassingFault
from spotter.errors import NotFound

_NOUNS = {"clients": "trainee"}


@dataclass(frozen=True)
class EventKind:
    subjects: str
    """The source that the event's id belongs to."""
    raises: tuple[str, ...] = ()
    does: Literal["raise", "sync_owners", "sweep"] = "raise"

    @property
    def only_notes(self) -> bool:
        """Its SQL function makes no event and no task: workers sweep the noted trainees in sets."""
        return self.does != "raise"


class NotNow(PassingFault):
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
) -> Tallies:
    library = tx.library
    tx.require({*OWNER_SOURCES, kind.subjects})
    called_at = called_at or tx.now
    selection, enabled = find_subject(tx, kind, studio_id, id, called_at)
    if kind.does == "raise":
        return raise_each(tx, enabled, selection, called_at)
    _take_studio(tx, studio_id)
    if kind.does == "sweep":
        return count_fates(tx, sweep_held(tx, selection, library.item_types, enabled))
    tallies = Tallies()
    tallies.steps[None].reassigned = sync_owners(tx, selection, library.item_types)
    return tallies


def find_subject(
    tx: Transaction,
    kind: EventKind,
    studio_id: str,
    id: str,
    called_at: datetime,
    *,
    may_arrive: bool = False,
) -> tuple[Selection, list[EnabledType]]:
    """The event's trainee, and those of its types that are on.

    A trainee who `may_arrive` is awaited though Spotter has never seen them.
    """
    library = tx.library
    raised = [library.triggers[type] for type in kind.raises if type in library.triggers]
    triggers = library.swept if kind.does == "sweep" else raised
    subject = tx.query("coaching/events/events#subject", subjects=kind.subjects).row(
        studio_id=studio_id,
        subject_id=id,
        catalogue=as_parameter(triggers),
        called_at=called_at,
        may_arrive=may_arrive,
    )
    if subject is None:
        noun = _NOUNS.get(kind.subjects, kind.subjects.replace("_", " ").removesuffix("s"))
        raise NotFound(f"studio {studio_id!r} has no {noun} {id!r}")
    if subject.awaited and kind.raises:  # No later sweep would make up for it.
        raise PassingFault("the trainee or the studio is missing from its source")
    on = {each["type"]: EnabledType(**each) for each in subject.enabled_types}
    enabled = [on[trigger.type] for trigger in triggers if trigger.type in on]
    return Selection.trainee(studio_id, subject.client_id, id), enabled


def _take_studio(tx: Transaction, studio_id: str) -> None:
    if tx.isolation == "repeatable read":
        raise NotNow("the transaction's snapshot may be older than the last sweep")
    tx.take_studios([studio_id])
    if not tx.studios:
        raise StudioBusy(studio_id)


def raise_each(
    tx: Transaction, enabled: list[EnabledType], selection: Selection, called_at: datetime
) -> Tallies:
    def attempt(each: EnabledType, studios: Sequence[str]) -> Tally:
        return apply_trigger(tx, each, selection, called_at=called_at)

    tallies, studios = Tallies(), selection.studio_ids
    for each in enabled:
        trigger = tx.library.catalogue[each.type]
        if trigger.swept and not each.flows:  # Its blocks are left to the sweep.
            continue
        try:
            if trigger.swept:
                _take_studio(tx, studios[0])
        except PassingFault as fault:
            tallies.record(each.type, (), {studios[0]: fault})
        else:
            tallies.record(each.type, *tx.isolating(studios, partial(attempt, each), trigger))
    return count_fates(tx, tallies)
