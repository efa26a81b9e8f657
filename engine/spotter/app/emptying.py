"""Emptying Spotter's tables between a host's tests."""

import re

from psycopg.sql import SQL, Identifier

from spotter.db import schema
from spotter.db.connection import Connection, atomic
from spotter.db.templates import sql
from spotter.errors import SpotterError

# What `migrate`, `grant` and the installing of apps wrote. Any other table is emptied.
KEPT = (
    "apps",
    "core_events",
    "demo_studios",
    "disabled_types",
    "grants",
    "installation",
    "item_webhook_on",
    "notification_scopes",
    "overrides",
    "routines",
    "task_kinds",
    "triggers",
    "versions",
    "zones",
)
_NAMED_FOR_TESTS = re.compile(r"(?<![a-z])test(s|ing|db)?(?![a-z])", re.IGNORECASE)


def empty_tables(conn: Connection, *, sources: bool = False, database: str | None = None) -> None:
    """For a test suite. `sources` empties the tables of `spotter_source` too.

    The database's name must have the word "test" in it, or be given as `database`.
    """
    with atomic(conn):
        schema.require_current(conn)
        found = sql("emptying#database").row(conn)
        if found.has_been_live:
            raise SpotterError(
                f"nothing was emptied: `spotter run` has swept {found.name!r}, so it is in real use"
            )
        if database is not None and database != found.name:
            raise SpotterError(f"nothing was emptied: this is {found.name!r}, not {database!r}")
        if database is None and not _NAMED_FOR_TESTS.search(found.name):
            raise SpotterError(
                f"nothing was emptied: the name {found.name!r} does not have the word 'test' in "
                "it. If the database is only for tests, pass its name as `database`"
            )
        tables = sql("emptying#tables").rows(conn, kept=list(KEPT), sources=sources)
        # For a test's few rows this is much quicker than TRUNCATE, and it needs no owner.
        deletes = (SQL("DELETE FROM {}").format(Identifier(*table)) for table in tables)
        conn.execute(SQL("; ").join(deletes), prepare=False)
        sql("emptying#registered_triggers").run(conn)
