"""The start of every engine transaction: limits, then locks, and only then the clock."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from spotter.coaching.isolation import isolating
from spotter.coaching.library import Library
from spotter.db.connection import Connection
from spotter.errors import InvalidInput, SpotterError

OpenTransaction = Callable[[], AbstractContextManager[Connection]]
"""Gives a connection inside a new, tuned transaction."""


def _seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    if not text.replace(".", "", 1).isdecimal() or not 0.001 <= float(text) <= 86_400:
        raise InvalidInput(f"{variable} must be a number of seconds, from 0.001 to 86400")
    return float(text)


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    statement: float = field(default_factory=lambda: _seconds("SPOTTER_STATEMENT_TIMEOUT", 60))
    lock: float = field(default_factory=lambda: _seconds("SPOTTER_LOCK_TIMEOUT", 5))


def tune(conn: Connection, library: Library, timeouts: Timeouts | None = None) -> None:
    """Settings for the rest of the transaction. Never used in a caller's."""
    timeouts = timeouts or Timeouts()
    library.statement("coaching/tune_transaction").run(
        conn,
        statement_timeout=f"{round(timeouts.statement * 1000)}ms",
        lock_timeout=f"{round(timeouts.lock * 1000)}ms",
    )


def take_studios(
    conn: Connection, library: Library, studio_ids: Sequence[str], *, wait: bool = False
) -> list[str]:
    """Become the one writer of these studios. Returns those that were free."""
    statement = library.statement("coaching/take_studios", wait=wait)
    return list(statement.value(conn, studio_ids=list(studio_ids)))


@dataclass(frozen=True)
class Conditions:
    """The time, and the sources that are being restored and so cannot be believed."""

    now: datetime
    emptied: frozenset[str]

    @classmethod
    def read(cls, conn: Connection, library: Library, now: datetime | None = None) -> Self:
        row = library.statement("coaching/conditions").row(conn)

        def empty(names: Sequence[str]) -> list[str]:
            statement = library.statement("coaching/empty_sources", names=tuple(names))
            return list(statement.value(conn, **{name: name for name in names}))

        # A source that cannot be read at all fails its own triggers, with its own error.
        found, _ = isolating(conn, sorted(set(row.large_sources) - library.absent), empty)
        emptied = frozenset(name for names in found for name in names)
        return cls(now or datetime.fromisoformat(row.now), emptied)

    def objection(self, sources: Iterable[str]) -> str | None:
        """Why work that reads these sources must not go ahead, if it must not."""
        if names := sorted(self.emptied.intersection(sources)):
            return (
                f"source {names[0]} had 1,000 rows or more at the last sweep and has none now; "
                "if that is intended, run `spotter sweep --force`"
            )
        return None

    def require(self, sources: Iterable[str]) -> None:
        if objection := self.objection(sources):
            raise SpotterError(objection)
