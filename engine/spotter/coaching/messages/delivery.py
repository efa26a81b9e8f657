"""Delivering due messages: one last check in SQL, then the sender, then the record."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, groupby
from typing import Any

from spotter.backoff import backoff
from spotter.coaching.flows.due import keys_as_json
from spotter.coaching.held_up import HeldUp
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.messages.senders import Message, Sender
from spotter.coaching.narrowing import Errors
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql

log = logging.getLogger("spotter.messages")

MESSAGES_PER_BATCH = 200
_MOST_ATTEMPTS = 12


def due_messages(tx: Transaction, limit: int, held_up: HeldUp) -> list[Any]:
    """The ids of due messages, in a row for each type and studio."""
    skipped = [*held_up.types, *tx.library.disabled]
    return tx.query("coaching/messages/messages#due").rows(limit=limit, skipped_types=skipped)


def deliver(
    db: Database,
    connection: Callable[[], AbstractContextManager[Connection]],
    sender: Sender,
    stopped: Callable[[], bool],
) -> Tallies:
    """Until none is due. No transaction stays open over a send.

    Sends are recorded on a plain `connection`: an upgrade in between must not refuse the record.
    """
    tallies, held_up = Tallies(), HeldUp()
    with ThreadPoolExecutor(sender.concurrency, "spotter-sender") as pool:
        while not stopped():
            by_trainee = defaultdict(list)
            with db.writing() as tx:
                if not (due := due_messages(tx, MESSAGES_PER_BATCH, held_up)):
                    break
                for type, rows in groupby(due, lambda row: row.type):
                    ids = {row.studio_id: row.ids for row in rows}
                    passed, errors = _last_check(tx, type, ids, held_up)
                    tallies.record(type, (), errors)
                    for row in chain(*passed):
                        by_trainee[row.studio_id, row.client_id].append(row)
            attempts = [*chain(*pool.map(partial(_send, sender, stopped), by_trainee.values()))]
            with connection() as conn:
                record = sql("coaching/messages/messages#record")
                record.run(conn, attempts=json.dumps(attempts), now=db.now)
            errors_seen = Counter(attempt["error"] for attempt in attempts)
            tallies.steps[None].messages += errors_seen.pop(None, 0)
            for error, count in errors_seen.items():
                log.warning("%d messages were not delivered: %s", count, error)
    return tallies


def _last_check(
    tx: Transaction, type: str, ids: dict[str, list[int]], held_up: HeldUp
) -> tuple[list[list[Any]], Errors]:
    trigger = tx.library.triggers.get(type)

    def attempt(studios: Sequence[str]) -> list[Any]:
        check = tx.query("coaching/messages/last_check", trigger, Selection(studios))
        return check.rows(messages=keys_as_json(ids, studios))

    # An event's message is not matched again, so its matcher's sources do not matter.
    rechecked = trigger if trigger and trigger.swept else None
    passed, errors = tx.isolating(list(ids), attempt, rechecked, OWNER_SOURCES)
    for studio, error in held_up.sort_out(type, errors):
        postpone = tx.query("coaching/messages/messages#postpone")
        postpone.run(studio_id=studio, ids=ids[studio], error=error)
    return passed, errors


def _send(sender: Sender, stopped: Callable[[], bool], rows: list[Any]) -> list[dict[str, Any]]:
    """One trainee's messages, in order."""
    attempts = []
    for row in sorted(rows):
        if stopped():
            break
        message = Message(row.id, row.studio_id, row.client_id, row.body, row.trigger_type)
        attempt = {"studio_id": row.studio_id, "id": row.place, "error": sender.attempt(message)}
        if attempt["error"] is not None and (failures := row.attempts + 1) < _MOST_ATTEMPTS:
            attempt["retry_in"] = backoff(failures, first=5, most=3600, factor=4)
        attempts.append(attempt)
    return attempts
