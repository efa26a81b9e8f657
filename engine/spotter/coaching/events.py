"""What each event does. A caller's connection and a worker's run the same code."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import psycopg

from spotter.coaching.batch_sweep import BatchSweep
from spotter.coaching.catalogue import as_parameter
from spotter.coaching.library import Library
from spotter.coaching.raising import Usage, apply_trigger, sync_owners
from spotter.coaching.scope import Scope
from spotter.coaching.sources import OWNER_SOURCES
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Conditions, take_studios
from spotter.db.connection import Connection, atomic, describe
from spotter.errors import NotFound, SpotterError


@dataclass(frozen=True)
class EventKind:
    subjects: str
    """The source that the event's id belongs to."""
    noun: str
    types: tuple[str, ...] = ()


EVENTS = {
    "form_filled": EventKind(
        "form_responses", "form response", ("FORM_FILLED", "FORM_RATING_BELOW")
    ),
    "form_feedback_sent": EventKind("form_responses", "form response", ("FORM_FEEDBACK_SENT",)),
    "form_sent": EventKind("form_assignments", "form assignment", ("FORM_SENT",)),
    "subscription_assigned": EventKind(
        "subscriptions", "subscription", ("SUBSCRIPTION_ASSIGNED", "NEW_CLIENT_IN_PLAN")
    ),
    "coaches_changed": EventKind("clients", "trainee"),
    "client_changed": EventKind("clients", "trainee"),
}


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


@dataclass
class Event:
    conn: Connection
    library: Library
    name: str
    studio_id: str
    id: str
    called_at: datetime | None = None
    stale_snapshot: bool = False
    """Whether the transaction cannot see what was committed before it took a lock."""

    def handle(self) -> Outcome:
        subject = self._subject()
        scope = Scope.trainee(self.studio_id, subject.client_id, self.id)
        if self.name == "client_changed":
            return self._sweep_trainee(scope, subject)
        if self.name == "coaches_changed":
            self._take_studio().require(OWNER_SOURCES)
            return Outcome(
                reassigned=sync_owners(self.conn, self.library, scope, self.library.item_types)
            )
        return self._raise_each(scope, subject)

    def _subject(self) -> Any:
        kind, triggers = EVENTS[self.name], self.library.triggers
        types = kind.types
        if self.name == "client_changed":
            types = tuple(type for type, trigger in triggers.items() if trigger.swept)
        subject = self.library.statement(
            "events/subject", scope="trainee", subjects=kind.subjects
        ).row(
            self.conn,
            studio_id=self.studio_id,
            subject_id=self.id,
            catalogue=as_parameter(triggers[type] for type in types if type in triggers),
        )
        if subject is None:
            raise NotFound(f"studio {self.studio_id!r} has no {kind.noun} {self.id!r}")
        return subject

    def _take_studio(self) -> Conditions:
        if self.stale_snapshot:
            raise NotNow("the transaction's snapshot may be older than the last sweep")
        if not take_studios(self.conn, self.library, [self.studio_id]):
            raise NotNow("another transaction is writing this studio")
        return Conditions.read(self.conn, self.library)

    def _sweep_trainee(self, scope: Scope, subject: Any) -> Outcome:
        batch = BatchSweep(
            self.conn, self.library, scope, self._take_studio(), self.library.item_types
        )
        findings = batch.run([Usage(**usage) for usage in subject.rules])
        errors = [
            f"{failure.type or 'owner sync'}: {failure.error}" for failure in findings.failures
        ]
        return Outcome(errors=errors).add(findings.total)

    def _raise_each(self, scope: Scope, subject: Any) -> Outcome:
        outcome, now = Outcome(), datetime.fromisoformat(subject.now)
        in_use = {usage["type"]: Usage(**usage) for usage in subject.rules}
        for type in filter(in_use.__contains__, EVENTS[self.name].types):
            try:
                with atomic(self.conn):
                    outcome.add(self._raise(in_use[type], scope, now))
            except NotNow:
                outcome.queued = True
            except (psycopg.Error, SpotterError) as error:
                if self.conn.closed:
                    raise
                outcome.errors.append(
                    f"{type}: {describe(error) if isinstance(error, psycopg.Error) else error}"
                )
        return outcome

    def _raise(self, usage: Usage, scope: Scope, now: datetime) -> Tally:
        trigger = self.library.catalogue[usage.type]
        if trigger.swept:
            if not usage.flows:  # Blocks of a swept type are left to the sweep.
                return Tally()
            self._take_studio().require(self.library.reads(trigger))
        return apply_trigger(self.conn, self.library, usage, scope, now, called_at=self.called_at)
