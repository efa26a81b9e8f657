"""An upgrade takes its locks before it starts work.

A host's query that queues behind it holds locks of its own, such as that of the view it reads.
Asked for later, one of those would undo every attempt, or have the query end as a deadlock.
"""

import re
import time
from contextlib import suppress

import psycopg

from spotter.db import routines, schema
from spotter.db.connection import Connection
from spotter.db.giving_way import LOCK_SECONDS
from spotter.db.objects import objects, with_setting

# Hosts take locks in every order, so a round can fail by chance. The first ones cost them little.
_SHORT_WAITS = (0.01,) * 8 + (0.02, 0.04, 0.08)
# After this it waits no more, so that nobody has queued behind it for deadlock_timeout.
_SECONDS_IN_ALL = 0.6
_ALTERED = re.compile(r"\b(?:TABLE|EXISTS|ON|REFERENCES|TRUNCATE)\s+(\w+\.\w+)")


def lock_what_will_change(conn: Connection, *, since: int) -> None:
    """`since` is the database's schema version."""
    commands, until = _commands(conn, since), time.monotonic() + _SECONDS_IN_ALL
    for wait in _SHORT_WAITS:
        with suppress(psycopg.errors.LockNotAvailable):
            return _take_all(conn, commands, wait, until)
    return _take_all(conn, commands, LOCK_SECONDS, until)


def _commands(conn: Connection, since: int) -> list[str]:
    """They lock the views to replace, and the tables to alter or give another trigger."""
    found = objects(conn)
    has_records = any(each.name == "spotter_private.routines" for each in found)
    kept = routines.unchanged_names(conn) if has_records else set()
    stale = [each for each in found if each.name not in kept]
    pending = [path for number, path in schema.migrations().items() if number > since]
    tables = {name for path in pending for name in _ALTERED.findall(path.read_text("utf-8"))}
    tables |= {each.name.rpartition(".")[0] for each in stale if each.type == "trigger"}
    return [
        # This changes nothing. LOCK would take all of a view's tables along with it.
        *(f"ALTER VIEW {v.identity} RESET (check_option)" for v in stale if v.type == "view"),
        *(f"LOCK {t.identity}" for t in found if t.type == "table" and t.name in tables),
    ]


def _take_all(conn: Connection, commands: list[str], wait: float, until: float) -> None:
    """Or none. One that fails moves to the front, so the busiest come to be taken back to back."""
    with conn.transaction(), with_setting(conn, "lock_timeout", f"{wait}s"):
        for place, command in enumerate(commands):
            limit = "SET LOCAL lock_timeout = 1; " if time.monotonic() > until else ""
            try:
                conn.execute(f"{limit}{command}".encode(), prepare=False)
            except psycopg.errors.LockNotAvailable:
                commands.insert(0, commands.pop(place))
                raise
