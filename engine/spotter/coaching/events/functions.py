"""The event functions, which run inside the caller's transaction and must never harm it.

Each is declared once, here. Its Python method, its SQL function and its task all come from that.
"""

import logging
from functools import partial
from typing import Protocol

import psycopg

from spotter.coaching.events.handling import EventKind, NotNow, Outcome, handle
from spotter.coaching.library import Library
from spotter.coaching.limits import NoWaiting
from spotter.coaching.transaction import Database
from spotter.db import schema
from spotter.db.connection import Connection, describe
from spotter.documents import require_storable
from spotter.errors import NotFound, SpotterError
from spotter.runtime.events import emit

log = logging.getLogger("spotter.events")

EVENTS: dict[str, EventKind] = {}


class _Method(Protocol):
    def __call__(self, conn: Connection, studio_id: object, id: object) -> Outcome: ...


class _EventFunction(EventKind):
    def __set_name__(self, owner: type, name: str) -> None:
        self.name, EVENTS[name] = name, self

    def __get__(self, api: "EventFunctions", owner: type) -> _Method:
        return partial(_call, api, self.name)


class EventFunctions:
    """Each is idempotent and never commits. What it cannot do at once, it queues for a worker."""

    library: Library

    form_filled = _EventFunction("form_responses", ("FORM_FILLED", "FORM_RATING_BELOW"))
    form_feedback_sent = _EventFunction("form_responses", ("FORM_FEEDBACK_SENT",))
    form_sent = _EventFunction("form_assignments", ("FORM_SENT",))
    subscription_assigned = _EventFunction(
        "subscriptions", ("SUBSCRIPTION_ASSIGNED", "NEW_CLIENT_IN_PLAN")
    )
    coaches_changed = _EventFunction("clients", does="sync_owners")
    client_changed = _EventFunction("clients", does="sweep")


def _call(
    api: EventFunctions, name: str, conn: Connection, studio_id: object, id: object
) -> Outcome:
    # Hosts with integer or UUID keys pass them as they are.
    data = {"studioId": str(studio_id), "id": str(id)}
    require_storable(data, "the id")
    try:
        with Database(conn, api.library, timeouts=NoWaiting()).writing() as tx:
            if tx.isolation == "serializable":
                raise NotNow("our reads could make the caller's commit fail")
            if conn.info.encoding != "utf-8":
                raise NotNow("the connection's encoding cannot carry every studio's texts")
            outcome = handle(tx, EVENTS[name], data["studioId"], data["id"])
    except NotFound:
        raise
    except NotNow:
        outcome = Outcome(queued=True)
    except (SpotterError, psycopg.Error) as error:
        if conn.closed or isinstance(error, psycopg.errors.InFailedSqlTransaction):
            raise
        if schema.installed(conn) is None:
            schema.require_match(None)
        outcome = Outcome(
            errors=[describe(error) if isinstance(error, psycopg.Error) else str(error)]
        )
    for cause in outcome.errors:
        log.warning("%s(%r, %r) was queued for a worker: %s", name, studio_id, id, cause)
    if outcome.queued or outcome.errors:
        emit(conn, "core", name, data)
        outcome.queued = True
    return outcome
