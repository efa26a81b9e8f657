"""Ending Spotter's own transactions when they keep the host waiting."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from spotter.coaching.limits import Timeouts
from spotter.db.connection import Connection, connect, deadline, describe
from spotter.db.templates import sql
from spotter.errors import SpotterError

log = logging.getLogger("spotter.coaching")


def end_blockers(conn: Connection) -> None:
    """One look, on behalf of every process."""
    query = sql("coaching/transaction#end_blockers")
    if ended := query.value(conn, patience=Timeouts().blocking):
        log.warning("ended %d of Spotter's transactions, which kept the host waiting", ended)


@contextmanager
def lookout(dsn: str, timeouts: Timeouts) -> Iterator[None]:
    """A watch in the server, which outlasts any statement of this process even if it freezes."""
    done, at_most = threading.Event(), timeouts.statement + timeouts.blocking + 60

    def watch() -> None:
        call = sql("coaching/transaction#watch_for_blockers")
        warned = False
        while not done.is_set():
            try:
                with connect(dsn) as conn, deadline(conn, at_most + 10):
                    while not done.is_set():
                        call.run(conn, patience=timeouts.blocking, at_most=at_most)
            except (psycopg.Error, SpotterError) as error:
                if not (done.wait(1) or warned):
                    log.warning(
                        "cannot watch whether the sweep blocks the host: %s", describe(error)
                    )
                warned = True

    threading.Thread(target=watch, name="spotter-lookout", daemon=True).start()
    try:
        yield
    finally:
        done.set()
