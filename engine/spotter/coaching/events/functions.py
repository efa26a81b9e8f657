"""The event functions, which run inside the caller's transaction and must never harm it.

Each is declared once, here. Its Python method, its SQL function and its task all come from that.
"""

import logging
from functools import partial
from typing import Protocol

import psycopg
from markupsafe import Markup

from spotter.coaching.events.handling import EventKind, NotNow, Outcome, handle
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import NoWaiting
from spotter.coaching.tally import Failure, Tallies
from spotter.coaching.transaction import Database, StudioBusy
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.documents import require_storable
from spotter.errors import NotFound, SpotterError
from spotter.runtime.payloads import refusals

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

    folder: Library | None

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
    ids = {"studio_id": str(studio_id), "id": str(id)}
    require_storable(ids, "the id")
    db = Database(conn, api.folder, timeouts=NoWaiting())
    try:
        tallies = _act_at_once(db, name, **ids)
    except NotFound:
        raise
    except (SpotterError, psycopg.Error) as error:
        if conn.closed or isinstance(error, psycopg.errors.InFailedSqlTransaction):
            raise
        if isinstance(error, schema.SchemaMismatch) and schema.installed(conn) is None:
            raise
        tallies = Tallies(failures=[Failure(ids["studio_id"], None, error)])
        with refusals(conn):
            _queue(conn, name, **ids)
    errors = [
        f"{failure.type}: {failure.error}" if failure.type else failure.error
        for failure in tallies.failures
        if not isinstance(failure.cause, NotNow | StudioBusy)
    ]
    if errors:
        log.warning("%s(%r, %r) was queued for a worker: %s", name, studio_id, id, errors[0])
    return Outcome(queued=bool(tallies.failures), errors=errors).add(tallies.total)


def _act_at_once(db: Database, name: str, studio_id: str, id: str) -> Tallies:
    """In one savepoint. After a trigger has failed, it starts again without that one."""
    broken: dict[TriggerType | None, Exception] = {}
    while True:
        try:
            with db.writing() as tx:
                if tx.isolation == "serializable":
                    raise NotNow("our reads could make the caller's commit fail")
                if tx.conn.info.encoding != "utf-8":
                    raise NotNow("the connection's encoding cannot carry every studio's texts")
                tx.broken = broken
                tallies = handle(tx, EVENTS[name], studio_id, id)
                if tallies.failures:
                    _queue(tx.conn, name, studio_id, id)
            return tallies
        except psycopg.Error as error:
            if error not in broken.values():
                raise


def _queue(conn: Connection, name: str, studio_id: str, id: str) -> None:
    sql("coaching/events/events#queue", name=Markup(name)).run(conn, studio_id=studio_id, id=id)
