"""The one way into a coaching transaction, for a sweep, a worker, a command or a host's call.

Opening one sets the limits and the search path, finds the SQL in force, takes the studios and
reads the clock. Only an open one can run that SQL, and it locks a source before it reads it.
"""

import json
import logging
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from types import SimpleNamespace

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import Timeouts, change_settings
from spotter.coaching.narrowing import Errors, Result, isolating
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.coaching.source_locks import Readable, SourceEmptied, SourceLocked, SourceLocks
from spotter.db import schema
from spotter.db.connection import Connection, atomic, commits_at_once, deadline, describe
from spotter.db.engine_connection import EngineConnection
from spotter.db.faults import MissingPrivilege, PassingFault, is_passing
from spotter.db.templates import sql
from spotter.environment import statement_timeout

log = logging.getLogger("spotter.coaching")

_PAUSE = 0.05


class StudioBusy(PassingFault):
    def __init__(self, studio_id: str | None = None) -> None:
        studio = f"studio {studio_id!r}" if studio_id else "the studio"
        super().__init__(f"another transaction kept {studio} locked")


@dataclass(frozen=True)
class Database:
    connection: Connection | Callable[[], AbstractContextManager[Connection]]
    """A connection, whose transaction is joined if it has one, or a function that begins one."""
    folder: Library | None = None
    """An override folder that was given. It is only ever tried out by reading."""
    now: datetime | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)

    @contextmanager
    def writing(self, studio_ids: Sequence[str] = ()) -> Iterator["Transaction"]:
        """All or nothing, with the SQL in force. It never commits a caller's transaction."""
        with self._open(None, installed=True) as tx:
            if self.folder and self.folder.hash != tx.library.hash:
                _note_other_folder(self.folder.hash, tx.library.hash)
            tx.take_studios(studio_ids)
            yield tx

    @contextmanager
    def reading(self, installed: bool = True) -> Iterator["Transaction"]:
        """Always rolled back. Only `doctor` looks at a database where nothing is installed."""
        with suppress(_Undo), self._open(self.folder, installed) as tx:
            yield tx
            raise _Undo

    def installing(self) -> AbstractContextManager["Transaction"]:
        """For `migrate`, whose folder and search path are about to be those in force."""
        return self._open(self.folder, installed=False)

    @contextmanager
    def _open(self, library: Library | None, installed: bool) -> Iterator["Transaction"]:
        try:
            with self._begin() as (conn, own), deadline(conn, self.timeouts.deadline):
                tx = Transaction(self, conn, library, installed=installed, own=own)
                yield tx
                if not own:
                    change_settings(conn, tx.settings_before)
        except _OtherSchema:
            if not callable(self.connection):
                schema.require_current(self.connection)
            raise

    @contextmanager
    def _begin(self) -> Iterator[tuple[Connection, bool]]:
        """Also says whether the transaction and its connection are our own, and not a caller's."""
        if callable(self.connection):
            with self.connection() as conn:
                yield conn, True
        else:
            own = isinstance(self.connection, EngineConnection) and commits_at_once(self.connection)
            with atomic(self.connection):
                yield self.connection, own


class Transaction:
    def __init__(
        self, db: Database, conn: Connection, library: Library | None, *, installed: bool, own: bool
    ) -> None:
        self.conn, self._timeouts, self._fixed_time = conn, db.timeouts, db.now
        self.studios: list[str] = []
        """Those that this transaction is the one writer of."""
        self.trusting = False
        """Whether to believe a source even if it looks as if it were being restored."""
        self.broken: dict[Hashable, Exception] | None = None
        """Given, it stands in for savepoints: a step that fails is noted here, and the caller
        starts again without it. A caller's transaction has room for few subtransactions."""
        settings = db.timeouts.settings() | ({"spotter.now": db.now.isoformat()} if db.now else {})
        enter = Library.load(None).render("coaching/transaction#enter", installed=installed)
        try:
            found = enter.statement.row(conn, settings=json.dumps(settings), own=own)
        except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedFunction):
            raise _OtherSchema("the database's Spotter schema is for another version") from None
        except psycopg.errors.InsufficientPrivilege as error:
            raise MissingPrivilege(describe(error), conn.info.user) from None
        installation = found.installation and SimpleNamespace(**found.installation)
        if installed:
            schema.require_match(installation)
        self.isolation: str = found.isolation
        self.settings_before: dict[str, str] = found.before
        self.now = self._fixed_time or datetime.fromisoformat(found.now)
        in_force = installation.override_hash if installation else None
        library = library or Library.with_hash(in_force, lambda: stored_overrides(conn))
        self.library = library.without(frozenset(found.disabled_types))
        self._query = partial(Query, conn, self.library, self.now)
        self._sources = SourceLocks(conn, self.library, self._query, db.timeouts.while_held(own))

    def query(
        self,
        name: str,
        trigger: TriggerType | None = None,
        selection: Selection | None = None,
        /,
        **structure: Hashable,
    ) -> Query:
        query = self._query(name, trigger, selection, structure)
        query.values["now"] = self.now
        self._sources.require_unlocked(query.sources)
        return query

    def take_studios(self, studio_ids: Sequence[str]) -> None:
        """Adds those that are free to `studios`. What is read from then on is up to date."""
        if studio_ids:
            taken = self.query("coaching/transaction#take_studios").row(studio_ids=list(studio_ids))
            self.studios += taken.studio_ids
            self.now = self._fixed_time or datetime.fromisoformat(taken.now)

    def wait_for(
        self,
        reads: Collection[Readable],
        studio_ids: Sequence[str] = (),
        item_types: Collection[str] = (),
    ) -> None:
        """Take these sources, these studios, and their live items of these types.

        While one is not free, it holds none.
        """
        started, said = time.monotonic(), False
        while True:
            tried_at = time.monotonic()
            try:
                with atomic(self.conn):
                    self._sources.require_unlocked(reads)
                    self.take_studios(studio_ids)
                    if busy := set(studio_ids) - set(self.studios):
                        raise StudioBusy(next(id for id in studio_ids if id in busy))
                    if item_types:
                        take = self.query("coaching/transaction#take_items")
                        if held := take.value(studio_ids=[*studio_ids], types=[*item_types]):
                            raise StudioBusy(held)
                return
            except (SourceLocked, StudioBusy) as fault:
                waited = time.monotonic() - started
                # A sweep may hold a studio for as long as a statement may take.
                lock, statement = (
                    self._timeouts.lock,
                    min(self._timeouts.statement, statement_timeout()),
                )
                if waited > (statement if isinstance(fault, StudioBusy) else lock):
                    raise
                if waited > 1 and not said:
                    said = True
                    log.warning("waiting, with nothing held: %s", fault)
                self.studios = []
                self._sources.forget()
                time.sleep(_PAUSE + 4 * (time.monotonic() - tried_at))  # Mostly, nothing is held.

    def objection(self, reads: Iterable[Readable]) -> PassingFault | None:
        """Why work that reads these must not go ahead, if it must not."""
        faults = self._sources.faults(reads)
        return next(
            (f for f in faults if not (self.trusting and isinstance(f, SourceEmptied))), None
        )

    def require(self, reads: Iterable[Readable]) -> None:
        if objection := self.objection(reads):
            raise objection

    def isolating(
        self,
        studio_ids: Sequence[str],
        attempt: Callable[[Sequence[str]], Result],
        trigger: TriggerType | None = None,
        reads: Iterable[str] = (),
        step: str | None = None,
    ) -> tuple[list[Result], Errors]:
        """The results of the studios for which `attempt` works, and the errors of the others."""
        fault = self.objection([*reads, trigger] if trigger else reads)
        if error := fault or (self.broken or {}).get(step or trigger):
            return [], dict.fromkeys(studio_ids, error)
        if self.broken is None:
            return isolating(self.conn, studio_ids, attempt, let_go_if_slow=len(self.studios) > 1)
        try:
            return [attempt(studio_ids)], {}
        except psycopg.Error as failure:
            if not is_passing(failure):
                self.broken[step or trigger] = failure
            raise


def stored_overrides(conn: Connection) -> dict[str, str]:
    return dict(sql("coaching/transaction#overrides").rows(conn))


class _OtherSchema(schema.SchemaMismatch):
    pass


class _Undo(Exception):
    pass


@cache
def _note_other_folder(given: str | None, in_force: str | None) -> None:
    log.warning(
        "the override folder that was given differs from the SQL in force, which is used instead. "
        "To put the folder in force, run `spotter migrate --sql-dir FOLDER`"
    )
