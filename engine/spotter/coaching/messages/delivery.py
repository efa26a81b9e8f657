"""Delivering due messages: one last check in SQL, then the sender, then the record."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from typing import Any

from spotter.backoff import backoff
from spotter.coaching.flows.due import as_list
from spotter.coaching.messages.senders import Message, Sender
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Database, Transaction

log = logging.getLogger("spotter.messages")

MESSAGES_PER_BATCH = 200
_MOST_ATTEMPTS = 12


def due_messages(tx: Transaction, limit: int) -> list[Any]:
    """The ids of due messages, in a row for each type and studio."""
    return tx.query("coaching/messages/messages#due").rows(limit=limit)


def deliver(db: Database, sender: Sender, stopped: Callable[[], bool]) -> int:
    """Until none is due. Returns how many were sent. No transaction stays open over a send."""
    sent = 0
    with ThreadPoolExecutor(sender.concurrency, "spotter-sender") as pool:
        while not stopped():
            by_trainee = defaultdict(list)
            with db.writing() as tx:
                if not (due := due_messages(tx, MESSAGES_PER_BATCH)):
                    break
                for type, rows in groupby(due, lambda row: row.type):
                    for row in _last_check(tx, type, {row.studio_id: row.ids for row in rows}):
                        by_trainee[row.studio_id, row.client_id].append(row)
            results = pool.map(partial(_send, sender, stopped), by_trainee.values())
            attempts = [attempt for some in results for attempt in some]
            with db.writing() as tx:
                tx.query("coaching/messages/messages#record").run(attempts=json.dumps(attempts))
            sent += sum(attempt["error"] is None for attempt in attempts)
    return sent


def _last_check(tx: Transaction, type: str, ids: dict[str, list[int]]) -> list[Any]:
    trigger = tx.library.triggers.get(type)

    def attempt(studios: Sequence[str]) -> list[Any]:
        check = tx.query("coaching/messages/last_check", trigger, Selection(studios))
        return check.rows(messages=as_list(ids, studios))

    passed, errors = tx.isolating(list(ids), attempt, tx.library.reads(trigger) if trigger else ())
    for studio, error in errors.items():
        log.error("%s messages of studio %r are postponed: %s", type, studio, error)
        postpone = tx.query("coaching/messages/messages#postpone")
        postpone.run(studio_id=studio, ids=ids[studio], error=error)
    return [row for rows in passed for row in rows]


def _send(sender: Sender, stopped: Callable[[], bool], rows: list[Any]) -> list[dict[str, Any]]:
    """One trainee's messages, in order."""
    attempts = []
    for row in sorted(rows):
        if stopped():
            break
        message = Message(row.id, row.studio_id, row.client_id, row.body, row.trigger_type)
        attempt = {"studio_id": row.studio_id, "id": row.place, "error": sender.attempt(message)}
        if attempt["error"] is not None:
            log.warning("message %s was not delivered: %s", row.id, attempt["error"])
            if (failures := row.attempts + 1) < _MOST_ATTEMPTS:
                attempt["retry_in"] = backoff(failures, first=5, most=3600, factor=4)
        attempts.append(attempt)
    return attempts
