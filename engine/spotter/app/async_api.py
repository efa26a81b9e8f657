"""The public API for async code."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any, Protocol

from markupsafe import Markup

from spotter.arguments import Key
from spotter.coaching.events.custom import CustomEvent
from spotter.coaching.events.functions import ShippedEvents
from spotter.coaching.events.handling import Outcome
from spotter.coaching.inbox import clients, items
from spotter.db.hosts import HostConnection
from spotter.db.templates import sql
from spotter.runtime import events, tasks
from spotter.runtime.calls import Call, ask, awaiting


class _Method(Protocol):
    async def __call__(self, conn: HostConnection, /, studio_id: Key, id: Key) -> Outcome: ...


@cache
def _queuing(name: str) -> _Method:
    def queue(studio_id: Key, id: Key) -> Call[Outcome]:
        """Records the event. A worker acts on it once you commit."""
        statement = sql("coaching/events/events#queue", name=Markup(name))
        yield from ask(statement, studio_id=str(studio_id), id=str(id))
        return Outcome(queued=True)

    queue.__name__ = queue.__qualname__ = name
    return awaiting(queue).__func__


def _raise_event(
    studio_id: Key,
    type: str,
    client_id: Key,
    entity: Key,
    evidence: Mapping[str, Any] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Call[Outcome]:
    """Checks and records an event of a type of your own. A worker acts on it once you commit."""
    event = CustomEvent.of(studio_id, type, client_id, entity, evidence=evidence, metadata=metadata)
    yield from ask(sql("coaching/events/events#queue_custom"), **asdict(event))
    return Outcome(queued=True)


class AsyncSpotter(ShippedEvents[_Method]):
    """Each method calls a SQL function or reads a view, in the caller's transaction.

    It takes psycopg's `AsyncConnection`, or SQLAlchemy's async connection or session.
    """

    @classmethod
    def _event_function(cls, api: Any, name: str) -> _Method:
        return _queuing(name)

    raise_event = awaiting(_raise_event)

    emit = awaiting(events.emitting)
    enqueue = awaiting(tasks.enqueuing)
    enqueue_many = awaiting(tasks.enqueuing_many)

    inbox = awaiting(items.inbox)
    count_items = awaiting(items.count_items)
    item_counts = awaiting(items.item_counts)
    get_item = awaiting(items.get_item)
    item_history = awaiting(items.item_history)
    add_item = awaiting(items.add_item)
    close_item = awaiting(items.close_item)
    close_items = awaiting(items.close_items)
    snooze_item = awaiting(items.snooze_item)
    reopen_item = awaiting(items.reopen_item)
    reassign_item = awaiting(items.reassign_item)

    mute_client = awaiting(clients.mute_client)
    unmute_client = awaiting(clients.unmute_client)
    forget_client = awaiting(clients.forget_client)
    forget_studio = awaiting(clients.forget_studio)
