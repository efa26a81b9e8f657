"""The event functions, which run inside the caller's transaction and must never harm it.

Each is declared once, here. Its Python methods, its SQL function and its task all come from that.
"""

import logging
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

import psycopg
from markupsafe import Markup

from spotter.coaching.events.custom import RAISE_EVENT, CustomEvent
from spotter.coaching.events.handling import EventKind, NotNow, Outcome, handle
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import NoWaiting
from spotter.coaching.tally import Failure, Tallies
from spotter.coaching.transaction import Database, StudioBusy, Transaction
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.hosts import HostConnection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import NotFound, SpotterError
from spotter.runtime.payloads import refusals

log = logging.getLogger("spotter.events")

EVENTS: dict[str, EventKind] = {}
Method = TypeVar("Method")


class _Method(Protocol):
    def __call__(self, conn: HostConnection, studio_id: object, id: object) -> Outcome: ...


class _EventFunction(EventKind):
    def __set_name__(self, owner: type, name: str) -> None:
        self.name, EVENTS[name] = name, self

    def __get__(self, api: object, owner: "type[ShippedEvents[Method]]") -> Method:
        return owner._event_function(api, self.name)


class ShippedEvents(Generic[Method]):
    """A subclass says how they are called."""

    form_filled = _EventFunction("form_responses", ("FORM_FILLED", "FORM_RATING_BELOW"))
    form_feedback_sent = _EventFunction("form_responses", ("FORM_FEEDBACK_SENT",))
    form_sent = _EventFunction("form_assignments", ("FORM_SENT",))
    subscription_assigned = _EventFunction(
        "subscriptions", ("SUBSCRIPTION_ASSIGNED", "NEW_CLIENT_IN_PLAN")
    )
    coaches_changed = _EventFunction("clients", does="sync_owners")
    client_changed = _EventFunction("clients", does="sweep")

    @classmethod
    def _event_function(cls, api: Any, name: str) -> Method:
        raise NotImplementedError


@dataclass(frozen=True)
class ShippedEvent:
    name: str
    studio_id: str
    id: str

    def handle(self, tx: Transaction, called_at: datetime | None = None) -> Tallies:
        return handle(tx, EVENTS[self.name], self.studio_id, self.id, called_at)

    def queue(self, conn: Connection) -> None:
        queue = sql("coaching/events/events#queue", name=Markup(self.name))
        queue.run(conn, studio_id=self.studio_id, id=self.id)


class EventFunctions(ShippedEvents[_Method]):
    """Each is idempotent and never commits. What it cannot do at once, it queues for a worker."""

    folder: Library | None

    @classmethod
    def _event_function(cls, api: Any, name: str) -> _Method:
        return partial(_call_shipped, name, api)

    def raise_event(
        self,
        conn: HostConnection,
        studio_id: object,
        type: str,
        client_id: object,
        entity: object,
        evidence: Mapping[str, Any] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Outcome:
        """Raise a type of your own that has `swept = false`, once for each entity."""
        event = CustomEvent.of(
            studio_id, type, client_id, entity, evidence=evidence, metadata=metadata
        )
        return _call(self, conn, RAISE_EVENT, event)


SUBJECTS = {type: kind.subjects for kind in EVENTS.values() for type in kind.raises}
"""For each type that a shipped event raises, the source that the event's id belongs to."""


def raised_by(trigger: TriggerType) -> str:
    """`sweep`, or the name of the event function that raises a type."""
    if trigger.swept:
        return "sweep"
    return next((name for name, kind in EVENTS.items() if trigger.type in kind.raises), RAISE_EVENT)


def _call_shipped(
    name: str, api: EventFunctions, conn: Connection, studio_id: object, id: object
) -> Outcome:
    # Hosts with integer or UUID keys pass them as they are.
    ids = {"studio_id": str(studio_id), "id": str(id)}
    require_storable(ids, "the id")
    return _call(api, conn, name, ShippedEvent(name, **ids))


def _call(
    api: EventFunctions, conn: Connection, name: str, event: ShippedEvent | CustomEvent
) -> Outcome:
    db = Database(conn, api.folder, timeouts=NoWaiting())
    try:
        tallies = _act_at_once(db, event)
    except NotFound:
        raise
    except (SpotterError, psycopg.Error) as error:
        if conn.closed or isinstance(error, psycopg.errors.InFailedSqlTransaction):
            raise
        if isinstance(error, schema.SchemaMismatch) and schema.installed(conn) is None:
            raise
        tallies = Tallies(failures=[Failure(str(event.studio_id), None, error)])
        with refusals(conn):  # Arguments that were refused just now are refused again here.
            event.queue(conn)
    errors = [
        f"{failure.type}: {failure.error}" if failure.type else failure.error
        for failure in tallies.failures
        if not isinstance(failure.cause, NotNow | StudioBusy)
    ]
    if errors:
        log.warning("%s in studio %r was queued for a worker: %s", name, event.studio_id, errors[0])
    return Outcome(queued=bool(tallies.failures), errors=errors).add(tallies.total)


def _act_at_once(db: Database, event: ShippedEvent | CustomEvent) -> Tallies:
    """In one savepoint. After a trigger has failed, it starts again without that one."""
    broken: dict[Hashable, Exception] = {}
    while True:
        try:
            with db.writing() as tx:
                if tx.isolation == "serializable":
                    raise NotNow("our reads could make the caller's commit fail")
                if tx.conn.info.encoding != "utf-8":
                    raise NotNow("the connection's encoding cannot carry every studio's texts")
                tx.broken = broken
                tallies = event.handle(tx)
                if tallies.failures:
                    event.queue(tx.conn)
            return tallies
        except psycopg.Error as error:
            if error not in broken.values():
                raise
