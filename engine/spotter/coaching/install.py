"""Putting a library in force, once the database has accepted every statement in it."""

from collections.abc import Iterator

import psycopg

from spotter.coaching.events.functions import EVENTS
from spotter.coaching.library import Library
from spotter.coaching.library.sources import SOURCES, column_problems
from spotter.coaching.limits import Timeouts
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType
from spotter.coaching.sweep.apply import apply_trigger
from spotter.coaching.transaction import Database, Transaction
from spotter.db import schema
from spotter.db.connection import Connection, atomic, describe
from spotter.db.faults import is_passing
from spotter.db.routines import install_routines
from spotter.errors import InvalidInput


class _WhileMigrating(Timeouts):
    def settings(self) -> dict[str, str]:
        """`migrate` has set shorter limits on its waits, since others queue behind its locks."""
        kept = ("lock_timeout", "idle_in_transaction_session_timeout")
        return {name: value for name, value in super().settings().items() if name not in kept}


def put_in_force(conn: Connection, library: Library, *, force: bool = False) -> None:
    with Database(conn, library, timeouts=_WhileMigrating()).installing() as tx:
        install_routines(conn, routines(library))
        if library.overrides and (problems := [*source_problems(tx)] or [*matcher_problems(tx)]):
            raise InvalidInput("the override folder is wrong, and was not put in force", problems)
        changes = schema.installed(conn).override_hash != library.hash
        if changes and not force and tx.query("coaching/install#loses_every_studio").value():
            raise InvalidInput(
                "these sources have none of the studios that have items or settings, so their "
                "flows and messages would be dropped. Give the right override folder (--sql-dir, "
                "SPOTTER_SQL_DIR), or --force; the SQL in force is unchanged"
            )
        tx.query("coaching/install#learn_zones").run()
        tx.query("coaching/install#record").run(override_hash=library.hash)


def routines(library: Library) -> dict[str, str]:
    """The functions whose text is rendered, from the sources and from the list of events."""
    return {
        name: library.statement(f"coaching/install#{name}", names=tuple(EVENTS)).text
        for name in ("source_functions", "event_functions")
    }


def source_problems(tx: Transaction) -> Iterator[str]:
    for name in SOURCES:
        if name in tx.library.absent:
            continue
        try:
            with atomic(tx.conn):
                columns = tx.query("coaching/install#source_columns", name=name).run().description
        except psycopg.Error as error:
            if is_passing(error):
                raise
            yield f"sources/{name}.sql: {describe(error)}"
        else:
            yield from column_problems(name, columns or ())


def matcher_problems(tx: Transaction) -> Iterator[str]:
    for trigger in tx.library.triggers.values():
        try:
            with atomic(tx.conn):
                apply_trigger(tx, EnabledType(trigger.type, []), Selection([]))
        except psycopg.Error as error:
            if is_passing(error):
                raise
            yield f"{trigger.matcher}.sql: {describe(error)}"
