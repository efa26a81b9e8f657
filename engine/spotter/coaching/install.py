"""Putting a library in force, once the database has accepted every statement in it."""

from collections.abc import Iterator
from datetime import UTC, datetime

import psycopg

from spotter.coaching.catalogue import Trigger
from spotter.coaching.library import Library
from spotter.coaching.raising import Usage, apply_trigger
from spotter.coaching.scope import Scope
from spotter.coaching.sources import SOURCES, column_problems
from spotter.db import schema
from spotter.db.connection import Connection, atomic, describe
from spotter.errors import InvalidInput


def put_in_force(conn: Connection, library: Library, *, force: bool = False) -> None:
    if library.overrides:
        problems = list(source_problems(conn, library)) or list(matcher_problems(conn, library))
        if problems:
            raise InvalidInput("the override folder is wrong, and was not put in force", problems)
    changes = schema.installed(conn).override_hash != library.hash
    if changes and not force and library.statement("coaching/loses_every_studio").value(conn):
        raise InvalidInput(
            "these sources have none of the studios that have items or settings, so their flows "
            "and messages would be dropped. Give the right override folder (--sql-dir, "
            "SPOTTER_SQL_DIR), or --force; the SQL in force is unchanged"
        )
    conn.execute(library.statement("inbox/source_functions").text.encode(), prepare=False)
    library.statement("coaching/record_overrides").run(conn, override_hash=library.hash)


def source_problems(conn: Connection, library: Library) -> Iterator[str]:
    for name in SOURCES:
        if name in library.absent:
            continue
        try:
            with atomic(conn):
                columns = (
                    library.statement("coaching/source_columns", source_name=name)
                    .run(conn)
                    .description
                )
        except psycopg.Error as error:
            yield f"sources/{name}.sql: {describe(error)}"
        else:
            yield from column_problems(name, columns or ())


def matcher_problems(conn: Connection, library: Library) -> Iterator[str]:
    for trigger in library.triggers.values():
        try:
            with atomic(conn):
                _run_on_nobody(conn, library, trigger)
        except psycopg.Error as error:
            yield f"{trigger.matcher}.sql: {describe(error)}"


def _run_on_nobody(conn: Connection, library: Library, trigger: Trigger) -> None:
    usage = Usage(trigger.type, [], flows=True, messages=True)
    apply_trigger(conn, library, usage, Scope("studios", []), datetime.now(UTC))
