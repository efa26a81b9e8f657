"""An event of a type that an override folder adds. It brings its own entity and evidence."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Self

from spotter.coaching.events.handling import EventKind, find_subject, raise_each
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.runtime.payloads import encode

RAISE_EVENT = "raise_event"
"""The name of the function, of its core event and of its task."""

_FIELDS = ("studioId", "type", "clientId", "entity", "evidence", "metadata")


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
    def queued(cls, data: Mapping[str, Any]) -> Self:
        *ids, evidence, metadata = map(data.get, _FIELDS)
        return cls.of(*ids, evidence=evidence, metadata=metadata)

    def handle(self, tx: Transaction, called_at: datetime | None = None) -> Tallies:
        event = tx.query("coaching/events/events#check_custom").value(**asdict(self))
        studio_id, type, client_id, entity, *_ = map(event.get, _FIELDS)
        tx.require(OWNER_SOURCES)
        called_at = called_at or tx.now
        kind = EventKind("clients", (type,))
        _, enabled = find_subject(tx, kind, studio_id, client_id, called_at)
        trainee = Selection.trainee(studio_id, client_id, entity)
        selection = replace(trainee, details={**trainee.details, "event": json.dumps(event)})
        return raise_each(tx, enabled, selection, called_at)

    def queue(self, conn: Connection) -> None:
        sql("coaching/events/events#queue_custom").run(conn, **asdict(self))
