"""Delivering due messages: one last look in SQL, then the sender, then the record."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from spotter.coaching.flow_runs import as_list
from spotter.coaching.library import Library
from spotter.coaching.senders import Message, Sender
from spotter.coaching.transaction import Conditions, OpenTransaction
from spotter.db.connection import Connection

log = logging.getLogger("spotter.messages")

MESSAGES_PER_BATCH = 200
Attempt = dict[str, Any]


def due_messages(conn: Connection, library: Library, now: datetime | None, limit: int) -> list[Any]:
    """The ids of due messages, in a row for each type and studio."""
    return library.statement("messages/due").rows(conn, now=now, limit=limit)


@dataclass
class Delivery:
    transaction: OpenTransaction
    library: Library
    sender: Sender
    now: datetime | None
    stopped: Callable[[], bool]

    def run(self) -> int:
        """Until none is due. Returns how many were sent. No transaction stays open over a send."""
        sent = 0
        with ThreadPoolExecutor(self.sender.concurrency, "spotter-sender") as pool:
            while not self.stopped():
                with self.transaction() as conn:
                    if not (due := due_messages(conn, self.library, self.now, MESSAGES_PER_BATCH)):
                        break
                    by_trainee = self._vet(conn, due)
                attempts = [each for some in pool.map(self._send, by_trainee) for each in some]
                with self.transaction() as conn:
                    self._record(conn, attempts)
                sent += sum(attempt["error"] is None for attempt in attempts)
        return sent

    def _vet(self, conn: Connection, due: list[Any]) -> list[list[Any]]:
        conditions = Conditions.read(conn, self.library, self.now)
        by_trainee = defaultdict(list)
        for type, rows in groupby(due, lambda row: row.type):
            for row in self._vet_type(
                conn, conditions, type, {row.studio_id: row.ids for row in rows}
            ):
                by_trainee[row.studio_id, row.client_id].append(row)
        return [sorted(rows) for rows in by_trainee.values()]

    def _vet_type(
        self, conn: Connection, conditions: Conditions, type: str, ids: dict[str, list[int]]
    ) -> list[Any]:
        trigger = self.library.triggers.get(type)
        statement = self.library.statement("messages/vet", trigger, scope="trainees")

        def attempt(studios: Sequence[str]) -> list[Any]:
            return statement.rows(
                conn,
                **(trigger.binds if trigger else {}),
                messages=as_list(ids, studios),
                studio_ids=list(studios),
                now=conditions.now,
            )

        reads = self.library.reads(trigger) if trigger else ()
        passed, errors = conditions.isolating(conn, reads, list(ids), attempt)
        for studio, error in errors.items():
            log.error("%s messages of studio %r are postponed: %s", type, studio, error)
            postpone = self.library.statement("messages/postpone")
            postpone.run(conn, studio_id=studio, ids=ids[studio], now=conditions.now, error=error)
        return [row for rows in passed for row in rows]

    def _send(self, rows: list[Any]) -> list[Attempt]:
        """One trainee's messages, in order."""
        attempts = []
        for row in rows:
            if self.stopped():
                break
            error = self.sender.attempt(
                Message(row.id, row.studio_id, row.client_id, row.body, row.trigger_type)
            )
            if error is not None:
                log.warning("message %s was not delivered: %s", row.id, error)
            attempts.append({"studio_id": row.studio_id, "id": row.place, "error": error})
        return attempts

    def _record(self, conn: Connection, attempts: list[Attempt]) -> None:
        self.library.statement("messages/record").run(
            conn, attempts=json.dumps(attempts), now=self.now
        )
