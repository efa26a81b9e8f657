"""The one way into a coaching transaction, for a sweep, a worker, a command or a host's call.

Opening one sets the limits and the search path, checks which SQL is in force, takes the studios
and reads the clock. Only an open one can run the library's statements.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from types import SimpleNamespace
from typing import Any

import psycopg

from spotter.coaching.halving import Result, isolating
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import Timeouts
from spotter.coaching.selection import Selection
from spotter.db import schema
from spotter.db.connection import Connection, atomic
from spotter.db.statement import Statement
from spotter.errors import SpotterError


class WrongFolder(SpotterError):
    """This process has other SQL than the database's other users."""


@dataclass(frozen=True)
class Query:
    """A statement in a transaction, with the values that it is sure to need."""

    conn: Connection
    statement: Statement
    values: dict[str, Any]

    def run(self, /, **more: Any) -> psycopg.RawCursor[Any]:
        return self.statement.run(self.conn, **self.values | more)

    def rows(self, /, **more: Any) -> list[Any]:
        return self.run(**more).fetchall()

    def row(self, /, **more: Any) -> Any:
        return self.run(**more).fetchone()

    def value(self, /, **more: Any) -> Any:
        return self.statement.value(self.conn, **self.values | more)


@dataclass(frozen=True)
class Database:
    connection: Connection | Callable[[], AbstractContextManager[Connection]]
    """A connection, whose transaction is joined if it has one, or a function that begins one."""
    library: Library
    now: datetime | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)

    @contextmanager
    def writing(
        self, studio_ids: Sequence[str] = (), wait: bool = False
    ) -> Iterator["Transaction"]:
        """All or nothing, with the SQL in force. It never commits a caller's transaction."""
        with self._open(installed=True) as tx:
            if tx.override_hash != self.library.hash:
                raise _wrong_folder(self.library.hash, tx.override_hash)
            tx.take_studios(studio_ids, wait)
            yield tx

    @contextmanager
    def reading(self, installed: bool = True) -> Iterator["Transaction"]:
        """With any SQL, and always rolled back. Only `doctor` looks at what is not installed."""
        with suppress(_Undo), self._open(installed) as tx:
            yield tx
            raise _Undo

    def installing(self) -> AbstractContextManager["Transaction"]:
        """For `migrate`, whose SQL and search path are about to be those in force."""
        return self._open(installed=False)

    @contextmanager
    def _open(self, installed: bool) -> Iterator["Transaction"]:
        with self._begin() as (conn, is_callers):
            tx = Transaction(self, conn, installed)
            yield tx
            if is_callers:
                tx.query("coaching/transaction#restore").run(settings=tx.settings_before)

    @contextmanager
    def _begin(self) -> Iterator[tuple[Connection, bool]]:
        if callable(self.connection):
            with self.connection() as conn:
                yield conn, False
        else:
            conn = self.connection
            is_idle = conn.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            with atomic(conn):
                yield conn, not (conn.autocommit and is_idle)


class Transaction:
    def __init__(self, database: Database, conn: Connection, installed: bool) -> None:
        self.conn, self.library, self._fixed_time = conn, database.library, database.now
        self.studios: list[str] = []
        """Those that this transaction is the one writer of."""
        self._emptied: dict[str, bool] = {}
        enter = self.library.statement("coaching/transaction#enter", installed=installed)
        try:
            found = enter.row(conn, settings=json.dumps(database.timeouts.settings()))
        except psycopg.errors.UndefinedTable:
            found = None
        installation = found and found.installation and SimpleNamespace(**found.installation)
        if installed:
            schema.require_match(installation)
        self.override_hash: str | None = getattr(installation, "override_hash", None)
        self.isolation: str = found.isolation
        self.settings_before: str = found.before
        self.now = self._fixed_time or datetime.fromisoformat(found.now)

    def query(
        self,
        name: str,
        trigger: TriggerType | None = None,
        selection: Selection | None = None,
        /,
        **structure: Hashable,
    ) -> Query:
        values = {"now": self.now, **(trigger.binds if trigger else {})}
        if selection:
            structure["selection"] = selection.kind
            values |= selection.binds
        return Query(self.conn, self.library.statement(name, trigger, **structure), values)

    def take_studios(self, studio_ids: Sequence[str], wait: bool = False) -> None:
        """Adds those that are free to `studios`. What is read from then on is up to date."""
        if studio_ids:
            take = self.query("coaching/transaction#take_studios", wait=wait)
            taken = take.row(studio_ids=list(studio_ids))
            self.studios += taken.studio_ids
            self.now = self._fixed_time or datetime.fromisoformat(taken.now)

    def trust(self, sources: Iterable[str]) -> None:
        """Believe these sources even if they look as if they were being restored."""
        self._emptied |= dict.fromkeys(sources, False)

    def objection(self, sources: Iterable[str]) -> str | None:
        """Why work that reads these sources must not go ahead, if it must not."""

        def find_emptied(names: Sequence[str]) -> None:
            if names:
                query = self.query("coaching/transaction#emptied_sources", names=tuple(names))
                emptied = {row.name for row in query.rows(**{name: name for name in names})}
                self._emptied |= {name: name in emptied for name in names}

        sources = sorted(set(sources) - self.library.absent)
        # A source that cannot be read at all fails its own triggers, with its own error.
        isolating(self.conn, [name for name in sources if name not in self._emptied], find_emptied)
        for name in filter(self._emptied.get, sources):
            return (
                f"source {name} had 1,000 rows or more at the last sweep and has none now; "
                "if that is intended, run `spotter sweep --force`"
            )
        return None

    def require(self, sources: Iterable[str]) -> None:
        if objection := self.objection(sources):
            raise SpotterError(objection)

    def isolating(
        self,
        studio_ids: Sequence[str],
        attempt: Callable[[Sequence[str]], Result],
        reads: Iterable[str] = (),
    ) -> tuple[list[Result], dict[str, str]]:
        """The results of the studios for which `attempt` works, and the errors of the others."""
        if objection := self.objection(reads):
            return [], dict.fromkeys(studio_ids, objection)
        return isolating(self.conn, studio_ids, attempt)


class _Undo(Exception):
    pass


def _wrong_folder(given: str | None, in_force: str | None) -> WrongFolder:
    if given is None:
        cause = "with an override folder, and none was given (--sql-dir, SPOTTER_SQL_DIR)"
    elif in_force is None:
        cause = "without an override folder, and one was given"
    else:
        cause = "with an override folder that differs from this one"
    return WrongFolder(
        f"the database was migrated {cause}. Every process must run the same SQL: "
        "use the folder in force, or put this SQL in force with `spotter migrate`"
    )
