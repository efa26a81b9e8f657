"""An event of a type that an override folder adds. It brings its own entity and evidence."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Self

from spotter.coaching.events.handling import EventKind, find_subject, raise_each
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import NotFound
from spotter.runtime.payloads import encode

RAISE_EVENT = "raise_event"
"""The name of the function, of its core event and of its task."""


@dataclass(frozen=True)
class CustomEvent:
    """The arguments of the SQL function, which is what checks them. The last two are JSON."""

    studio_id: str | None
    type: str | None
    client_id: str | None
    entity: str | None
    evidence: str
    metadata: str

    @classmethod
    def of(cls, *given: object, evidence: object, metadata: object) -> Self:
        """Hosts with integer or UUID keys pass them as they are."""
        studio_id, type, client_id, entity = (None if id is None else str(id) for id in given)
        payload = encode(evidence, "evidence"), encode(metadata, "metadata")
        event = cls(studio_id, type, client_id, entity, *payload)
        require_storable(asdict(event), "the event")
        return event

    @classmethod
    def queued(cls, conn: Connection, task_id: int) -> Self:
        if not (row := sql("coaching/events/events#queued_custom").row(conn, task_id=task_id)):
            raise NotFound("the event has been erased")
        return cls(**row._asdict())

    def handle(self, tx: Transaction, called_at: datetime | None = None) -> Tallies:
        """A worker gives `called_at`. It has no caller to refuse, so it waits for the trainee."""
        event = tx.query("coaching/events/events#check_custom").row(**asdict(self))
        studio_id, client_id = str(self.studio_id), str(self.client_id)
        tx.require(OWNER_SOURCES)
        queued, called_at = called_at is not None, called_at or tx.now
        kind = EventKind("clients", (event.type,))
        _, enabled = find_subject(tx, kind, studio_id, client_id, called_at, may_arrive=queued)
        trainee = Selection.trainee(studio_id, client_id, str(self.entity))
        selection = replace(trainee, details={**trainee.details, "event": event.whole})
        return raise_each(tx, enabled, selection, called_at)

    def queue(self, conn: Connection) -> None:
        sql("coaching/events/events#queue_custom").run(conn, **asdict(self))
