"""Choosing the SQL to put in force, checking it against the database, and storing it."""

import json
from collections.abc import Callable, Iterator
from functools import partial

import psycopg

from spotter.coaching.events.functions import EVENTS, raised_by
from spotter.coaching.library import Library
from spotter.coaching.library.mistakes import in_file
from spotter.coaching.library.sources import OWNER_SOURCES, column_problems
from spotter.coaching.limits import Timeouts, change_settings
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType
from spotter.coaching.sweep.apply import apply_trigger
from spotter.coaching.transaction import Database, Transaction, stored_overrides
from spotter.db.connection import Connection, atomic
from spotter.db.faults import is_passing
from spotter.db.giving_way import LOCK_SECONDS
from spotter.db.routines import install_routines
from spotter.db.templates import sql
from spotter.errors import InvalidInput
from spotter.wording import counted


def keep_stored(conn: Connection) -> Library:
    """The library in force, under the search path that gave its table names their meaning."""
    in_force, overrides = sql("coaching/install#in_force").row(conn), stored_overrides(conn)
    if in_force.override_hash and not overrides:
        raise InvalidInput(
            "an override folder is in force, but its text is not in the database yet. Give it "
            "this once (--sql-dir, SPOTTER_SQL_DIR), or return to the shipped SQL with --shipped"
        )
    if overrides:
        change_settings(conn, {"search_path": in_force.search_path})
    return Library(overrides)


def put_in_force(conn: Connection, library: Library, *, force: bool = False) -> None:
    with Database(conn, library, timeouts=Timeouts(lock=LOCK_SECONDS)).installing() as tx:
        install_routines(conn, routines(library))
        if library.overrides and (problems := [*source_problems(tx)] or [*matcher_problems(tx)]):
            raise InvalidInput("the override folder is wrong, and was not put in force", problems)
        in_force = tx.query("coaching/install#in_force").row()
        moved = library.overrides and in_force.search_path != in_force.current_search_path
        if moved or in_force.override_hash != library.hash:
            if not force:
                _refuse_losses(tx)
            tx.query("coaching/install#remove_other_types").run(types=library.item_types)
        tx.query("coaching/studios#learn_zones").run()
        tx.query("coaching/install#store").run(
            overrides=json.dumps(library.overrides),
            override_hash=library.hash,
            search_path=in_force.current_search_path,
        )


def switch_type(db: Database, name: str, *, enabled: bool) -> str:
    """Stops or restarts a type for the whole platform. Returns its name as the catalogue has it."""
    with db.writing() as tx:
        type = tx.library.trigger(name).type
        tx.query(f"coaching/install#{'enable' if enabled else 'disable'}_type").run(type=type)
    return type


def routines(library: Library) -> dict[str, str]:
    """The routines whose text is rendered, from the sources, the catalogue and the events."""
    structure = {
        "events": tuple((name, kind.only_notes) for name, kind in EVENTS.items()),
        "catalogue": tuple(library.catalogue.values()),
        "raised_by": tuple(map(raised_by, library.catalogue.values())),
        "sources": tuple(sorted(OWNER_SOURCES)),
    }
    return {
        name: library.render(f"coaching/install#{name}", **structure).statement.text
        for name in ("source_functions", "types", "event_functions")
    }


def source_columns(tx: Transaction, name: str) -> list[psycopg.Column]:
    return tx.query("coaching/install#source_columns", name=name).run().description or []


def source_problems(tx: Transaction) -> Iterator[str]:
    def check(name: str) -> list[str]:
        return column_problems(name, source_columns(tx, name))

    for name in tx.library.sources:
        yield from _problems(tx, f"sources/{name}.sql", partial(check, name))


def matcher_problems(tx: Transaction) -> Iterator[str]:
    def run_on_nobody(type: str) -> list[str]:
        apply_trigger(tx, EnabledType(type, []), Selection([]))
        return []

    for type, trigger in tx.library.triggers.items():
        yield from _problems(tx, f"{trigger.matcher}.sql", partial(run_on_nobody, type))


def _problems(tx: Transaction, file: str, check: Callable[[], list[str]]) -> list[str]:
    try:
        with atomic(tx.conn):
            return check()
    except psycopg.Error as error:
        if is_passing(error):
            raise
        return [in_file(file, tx.library.overrides.get(file, ""), error)]


def _refuse_losses(tx: Transaction) -> None:
    if tx.query("coaching/install#loses_every_studio").value():
        raise InvalidInput(
            "these sources have none of the studios that have items or settings, so their flows "
            "and messages would be dropped. Give the right override folder (--sql-dir, "
            "SPOTTER_SQL_DIR), or --force; the SQL in force is unchanged"
        )
    if in_use := tx.query("coaching/install#other_types").rows(types=tx.library.item_types):
        raise InvalidInput(
            "this would remove types that are in use. Keep them in the catalogue, or give --force "
            "to close their items, cancel their runs and delete their settings",
            [
                f"{row.type}: {counted(row.items, 'live item')}, "
                f"{counted(row.runs, 'run')} under way, "
                f"settings in {counted(row.automations, 'studio')}"
                for row in in_use
            ],
        )
