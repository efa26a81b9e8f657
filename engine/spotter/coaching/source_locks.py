"""Locking the host's tables first and without waiting, so that Spotter is in no deadlock."""

from collections.abc import Callable, Iterable, Sequence

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import NO_WAIT, as_setting, change_settings
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.db.connection import Connection, atomic
from spotter.db.faults import PassingFault

Readable = str | TriggerType
"""A source, or all that a type's matcher reads."""


class SourceLocked(PassingFault):
    pass


class SourceEmptied(PassingFault):
    """It is taken to be in the middle of a restore."""


class SourceLocks:
    """What one transaction has found out about the sources. It asks about each only once."""

    def __init__(
        self,
        conn: Connection,
        library: Library,
        query: Callable[..., Query],
        while_held: dict[str, str] | None,
    ) -> None:
        """`while_held` are the settings to go on with, or None if no statement waits anyway."""
        self._conn, self._library, self._query, self._while_held = conn, library, query, while_held
        self._faults: dict[Readable, PassingFault | None] = {}

    def faults(self, reads: Iterable[Readable]) -> list[PassingFault]:
        wanted: set[Readable] = set()
        for each in reads:
            if isinstance(each, TriggerType):
                wanted |= self._library.reads(each)
            # A DBA's matcher may also name any table.
            if isinstance(each, str) or (self._while_held and self._library.is_edited(each)):
                wanted.add(each)
        in_order = sorted(wanted - self._library.absent, key=str)
        if unknown := [each for each in in_order if each not in self._faults]:
            self._lock(unknown)
        return [fault for each in in_order if (fault := self._faults[each])]

    def require_unlocked(self, reads: Iterable[Readable]) -> None:
        for fault in self.faults(reads) if self._while_held else ():
            if isinstance(fault, SourceLocked):
                raise fault

    def forget(self) -> None:
        """After a rollback, which let the locks go."""
        self._faults.clear()

    def _lock(self, some: Sequence[Readable]) -> None:
        if self._while_held is None:
            return self._touch(some)
        try:
            with atomic(self._conn):
                change_settings(self._conn, {"lock_timeout": as_setting(NO_WAIT)})
                self._touch(some)
                change_settings(self._conn, self._while_held)
        except psycopg.Error as error:
            if self._conn.closed:
                raise
            for each in some:
                if len(some) > 1:
                    self._lock([each])
                elif isinstance(error, psycopg.errors.LockNotAvailable):
                    name = f"source {each}" if isinstance(each, str) else f"a table of {each.type}"
                    self._faults[each] = SourceLocked(f"{name} is locked by another transaction")
                else:  # One that cannot be read at all fails its own statements, with its error.
                    self._faults[each] = None
        return None

    def _touch(self, some: Sequence[Readable]) -> None:
        names = tuple(each for each in some if isinstance(each, str))
        touch = self._query("coaching/transaction#touch_sources", None, None, {"names": names})
        emptied = touch.rows() if names else []
        for trigger in set(some).difference(names):
            self._query("coaching/transaction#touch_matcher", trigger, Selection([]), {}).run()
        self._faults |= dict.fromkeys(some)
        for (name,) in emptied:
            self._faults[name] = SourceEmptied(
                f"source {name} had 1,000 rows or more at the last sweep and has none now; "
                "if that is intended, run `spotter sweep --force`"
            )
