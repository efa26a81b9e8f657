"""Taking over another generator's items and flow runs, so that no sweep repeats them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TextIO

from spotter.coaching.inbox.import_file import COLUMNS, MAX_PROBLEMS, read_rows, refuse
from spotter.coaching.library.catalogue import as_parameter
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.limits import Timeouts
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Database, Transaction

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


def import_history(db: Database, file: TextIO, warn: Callable[[str], None]) -> Imported:
    """All or none, in a transaction of its own. `warn` is told of columns that are ignored."""
    counts: Counter[str] = Counter()
    with replace(db, timeouts=Timeouts(statement=_STATEMENT_SECONDS)).writing() as tx:
        studios = _stage(tx, read_rows(file, tx.library, warn))
        tx.wait_for(OWNER_SOURCES, studios)
        tx.require(OWNER_SOURCES)
        problems = tx.query("coaching/inbox/import_stage#stage_problems").rows(limit=MAX_PROBLEMS)
        refuse([f"line {row.line}: {row.problem}" for row in problems])
        triggers = tx.library.catalogue.values()
        for start in range(0, len(studios), _STUDIOS_PER_STATEMENT):
            some = Selection(studios[start : start + _STUDIOS_PER_STATEMENT])
            stored = tx.query("coaching/inbox/import", None, some).row(
                catalogue=as_parameter(triggers),
                traits=json.dumps([trigger.model_dump(include=_TRAITS) for trigger in triggers]),
            )
            counts.update(stored._asdict())
    return Imported(**counts)


def _stage(tx: Transaction, rows: Iterable[tuple[Any, ...]]) -> list[str]:
    """Copy the file into a temporary table. Returns the studios it names."""
    tx.query("coaching/inbox/import_stage#create_stage").run()
    command = tx.query("coaching/inbox/import_stage#copy_to_stage", columns=COLUMNS).statement.text
    studios, place = set(), COLUMNS.index("studio_id")
    with tx.conn.cursor().copy(command.encode()) as copy:
        for row in rows:
            copy.write_row(row)
            studios.add(row[place])
    tx.query("coaching/inbox/import_stage#index_stage").run()
    return sorted(studios)
