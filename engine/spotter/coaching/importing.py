"""Taking over another generator's items and flow runs, so that no sweep repeats them."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from spotter.coaching.catalogue import as_parameter
from spotter.coaching.importing_file import COLUMNS, MAX_PROBLEMS, read_rows, refuse
from spotter.coaching.library import Library
from spotter.coaching.sources import OWNER_SOURCES
from spotter.coaching.transaction import Conditions, Timeouts, as_a_guest, take_studios, tune
from spotter.db.connection import Connection

_STUDIOS_PER_STATEMENT = 200
# The file may be a pipe from a slow export, and is copied in by one statement.
_STATEMENT_SECONDS = 3600
_TRAITS = {"type", "priority", "measure", "days_back", "title"}


@dataclass(frozen=True)
class Imported:
    items: int = 0
    runs: int = 0
    known: int = 0
    """Rows whose key was already here."""
    superseded: int = 0
    """Rows for which there was already something later, under another key."""


def import_history(conn: Connection, library: Library, lines: Iterable[str]) -> Imported:
    """All or none, in a transaction of its own. `lines` are those of a CSV file."""
    counts: Counter[str] = Counter()
    library.require_in_force(conn)
    with conn.transaction(), as_a_guest(conn, library):
        tune(conn, library, Timeouts(statement=_STATEMENT_SECONDS))
        studios = _stage(conn, library, lines)
        take_studios(conn, library, studios, wait=True)
        Conditions.read(conn, library).require(OWNER_SOURCES)
        problems = library.statement("importing/problems").rows(conn, limit=MAX_PROBLEMS)
        refuse([f"line {row.line}: {row.problem}" for row in problems])
        triggers = library.catalogue.values()
        for start in range(0, len(studios), _STUDIOS_PER_STATEMENT):
            stored = library.statement("importing/store", scope="studios").row(
                conn,
                studio_ids=studios[start : start + _STUDIOS_PER_STATEMENT],
                catalogue=as_parameter(triggers),
                traits=json.dumps([trigger.model_dump(include=_TRAITS) for trigger in triggers]),
            )
            counts.update(stored._asdict())
    return Imported(**counts)


def _stage(conn: Connection, library: Library, lines: Iterable[str]) -> list[str]:
    """Copy the file into a temporary table. Returns the studios it names."""
    library.statement("importing/create_stage").run(conn)
    command = library.statement("importing/copy", columns=COLUMNS).text.encode()
    studios, place = set(), COLUMNS.index("studio_id")
    with conn.cursor().copy(command) as copy:
        for row in read_rows(lines, library):
            copy.write_row(row)
            studios.add(row[place])
    library.statement("importing/index_stage").run(conn)
    return sorted(studios)
