"""The start of every engine transaction: limits, then locks, and only then the clock."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from spotter.coaching.isolation import Result, isolating
from spotter.coaching.library import Library
from spotter.db.connection import Connection, atomic
from spotter.errors import InvalidInput, SpotterError

OpenTransaction = Callable[[], AbstractContextManager[Connection]]
"""Gives a connection inside a new, tuned transaction."""


def setting(name: str, default: float, least: float, most: float) -> float:
    text = os.environ.get(f"SPOTTER_{name}") or str(default)
    if not text.replace(".", "", 1).isdecimal() or not least <= float(text) <= most:
        raise InvalidInput(f"SPOTTER_{name} must be a number from {least} to {most}")
    return float(text)


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    statement: float = field(default_factory=lambda: setting("STATEMENT_TIMEOUT", 30, 0.001, 86400))
    lock: float = field(default_factory=lambda: setting("LOCK_TIMEOUT", 5, 0.001, 86400))


def tune(conn: Connection, library: Library, timeouts: Timeouts | None = None) -> None:
    """Settings for the rest of the transaction. Never used in a caller's."""
    timeouts = timeouts or Timeouts()
    library.statement("coaching/tune_transaction").run(
        conn,
        statement_timeout=f"{round(timeouts.statement * 1000)}ms",
        lock_timeout=f"{round(timeouts.lock * 1000)}ms",
    )


@contextmanager
def as_a_guest(conn: Connection, library: Library) -> Iterator[None]:
    """All or nothing on a caller's connection, where an override's table names must mean what
    they meant to `spotter migrate`, whatever the caller's search path."""
    statement = library.statement("coaching/use_search_path")
    with atomic(conn):
        theirs = statement.value(conn, path=None) if library.overrides else None
        yield
        if theirs is not None:
            statement.run(conn, path=theirs)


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

    def isolating(
        self,
        conn: Connection,
        sources: Iterable[str],
        studio_ids: Sequence[str],
        attempt: Callable[[Sequence[str]], Result],
    ) -> tuple[list[Result], dict[str, str]]:
        """`isolating`, for work that reads these sources."""
        if objection := self.objection(sources):
            return [], dict.fromkeys(studio_ids, objection)
        return isolating(conn, studio_ids, attempt)

    def require(self, sources: Iterable[str]) -> None:
        if objection := self.objection(sources):
            raise SpotterError(objection)
