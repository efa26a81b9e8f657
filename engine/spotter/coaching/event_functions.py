"""The event functions, which run inside the caller's transaction and must never harm it."""

import logging

import psycopg

from spotter.coaching.events import Event, NotNow, Outcome
from spotter.coaching.library import Library
from spotter.coaching.transaction import as_a_guest
from spotter.db import schema
from spotter.db.connection import Connection, describe
from spotter.documents import require_storable
from spotter.errors import NotFound, SpotterError
from spotter.runtime.events import emit

log = logging.getLogger("spotter.events")

# Far under deadlock_timeout, so the caller gives way before anyone is chosen as a victim.
_LOCK_TIMEOUT = "25ms"


class EventFunctions:
    """Each is idempotent and never commits. What it cannot do at once, it queues for a worker."""

    library: Library

    def form_filled(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """A form response was submitted: FORM_FILLED and FORM_RATING_BELOW."""
        return self._call(conn, "form_filled", studio_id, id)

    def form_feedback_sent(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """Feedback was sent on a form response."""
        return self._call(conn, "form_feedback_sent", studio_id, id)

    def form_sent(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """A form assignment became visible."""
        return self._call(conn, "form_sent", studio_id, id)

    def subscription_assigned(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """A subscription was assigned: SUBSCRIPTION_ASSIGNED, then NEW_CLIENT_IN_PLAN's flow."""
        return self._call(conn, "subscription_assigned", studio_id, id)

    def coaches_changed(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """A trainee's coaches changed: syncs the owners of their items."""
        return self._call(conn, "coaches_changed", studio_id, id)

    def client_changed(self, conn: Connection, studio_id: str, id: str) -> Outcome:
        """Anything about a trainee changed: sweeps them now."""
        return self._call(conn, "client_changed", studio_id, id)

    def _call(self, conn: Connection, name: str, studio_id: object, id: object) -> Outcome:
        # Hosts with integer or UUID keys pass them as they are.
        event = Event(conn, self.library, name, str(studio_id), str(id))
        data = {"studioId": event.studio_id, "id": event.id}
        require_storable(data, "the id")
        try:
            with as_a_guest(conn, self.library):
                outcome = self._handle_without_waiting(event)
        except NotFound:
            raise
        except NotNow:
            outcome = Outcome(queued=True)
        except SpotterError as error:
            outcome = Outcome(errors=[str(error)])
        except psycopg.Error as error:
            if conn.closed or isinstance(error, psycopg.errors.InFailedSqlTransaction):
                raise
            if schema.installed(conn) is None:
                schema.require_match(None)
            outcome = Outcome(errors=[describe(error)])
        for cause in outcome.errors:
            log.warning("%s(%r, %r) was queued for a worker: %s", name, studio_id, id, cause)
        if outcome.queued or outcome.errors:
            emit(conn, "core", name, data)
            outcome.queued = True
        return outcome

    def _handle_without_waiting(self, event: Event) -> Outcome:
        found = self.library.statement("events/enter").row(event.conn, lock_timeout=_LOCK_TIMEOUT)
        self.library.require_match(found)
        if found.isolation == "serializable":
            raise NotNow("our reads could make the caller's commit fail")
        if event.conn.info.encoding != "utf-8":
            raise NotNow("the connection's encoding cannot carry every studio's texts")
        event.stale_snapshot = found.isolation == "repeatable read"
        outcome = event.handle()
        self.library.statement("events/leave").run(event.conn, lock_timeout=found.lock_timeout)
        return outcome
