"""Changing a live database's schema without making anyone queue behind us for long."""

import itertools
import random
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import psycopg

from spotter.backoff import backoff
from spotter.db.connection import Connection
from spotter.db.faults import PassingFault
from spotter.db.schema import SchemaMismatch
from spotter.db.templates import sql
from spotter.errors import SpotterError

Result = TypeVar("Result")

# Whoever wants a table queues behind our request for it. This is also far under deadlock_timeout,
# so that we give way before PostgreSQL picks a victim.
LOCK_SECONDS = 0.2
_MOST_PATIENCE = 1.6
_IDLE_TIMEOUT = "3s"
_SECONDS_BETWEEN_REPORTS = 5
_MOST_NAMED = 3
_IN_THE_WAY = (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected, PassingFault)


def giving_way(
    conn: Connection, work: Callable[[float], Result], *, wait: float, say: Callable[[str], object]
) -> Result:
    """Run `work` in a transaction. If it meets a lock, undo it and try again for `wait` seconds.

    `work` is given the seconds that it may wait for other writers to finish, while it holds
    nothing. These grow while the way is blocked by a stream of transactions and not by one.
    """
    patience, seen = LOCK_SECONDS, set[str]()
    give_up_at, report_at = time.monotonic() + wait, 0.0
    for failures in itertools.count(1):
        try:
            with conn.transaction():
                sql("db#begin_migration").run(
                    conn,
                    lock_timeout=f"{LOCK_SECONDS}s",
                    idle_timeout=_IDLE_TIMEOUT,
                )
                return work(patience)
        except SchemaMismatch:
            raise
        except _IN_THE_WAY as error:
            holders = sql("db#lock_holders").rows(conn, waited=timedelta(seconds=LOCK_SECONDS))
            obstacle = _obstacle(error, holders)
        earlier, seen = seen, {holder.transaction for holder in holders}
        patience = LOCK_SECONDS if earlier & seen else min(patience * 2, _MOST_PATIENCE)
        if time.monotonic() >= give_up_at:
            break
        if time.monotonic() >= report_at:
            report_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            say(f"Waiting for {obstacle}")
        time.sleep(backoff(failures, first=0.2, most=2) * random.uniform(0.5, 1))
    raise SpotterError(f"nothing was changed: gave up after {wait:g} s of waiting for {obstacle}")


def _obstacle(error: Exception, holders: list[Any]) -> str:
    if isinstance(error, PassingFault):
        return f"this to pass: {error}"
    return "; ".join(map(_describe, holders[:_MOST_NAMED])) or "a gap between other transactions"


def _describe(holder: Any) -> str:
    age = holder.seconds and f"in a transaction for {holder.seconds:.0f} s"
    facts = ", ".join(filter(None, [f"role {holder.role}", holder.application, age]))
    held = ", ".join(holder.tables[:_MOST_NAMED]) if holder.tables else "the lock of `migrate`"
    return f"process {holder.pid} ({facts}), which holds {held}"
