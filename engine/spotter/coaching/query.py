"""A library's statement on a connection, with the values that it is sure to need."""

from collections.abc import Hashable, Mapping
from datetime import datetime
from typing import Any

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.selection import Selection
from spotter.db.connection import Connection


class Query:
    def __init__(
        self,
        conn: Connection,
        library: Library,
        now: datetime,
        name: str,
        trigger: TriggerType | None,
        selection: Selection | None,
        structure: Mapping[str, Hashable],
    ) -> None:
        self._conn = conn
        self.values = {"now": now, **(trigger.binds if trigger else {})}
        if selection:
            structure = {**structure, "selection": selection.kind}
            self.values |= selection.binds
        self.statement, self.sources = library.render(name, trigger, **structure)

    def run(self, /, **more: Any) -> psycopg.RawCursor[Any]:
        return self.statement.run(self._conn, **self.values | more)

    def rows(self, /, **more: Any) -> list[Any]:
        return self.run(**more).fetchall()

    def row(self, /, **more: Any) -> Any:
        return self.run(**more).fetchone()

    def value(self, /, **more: Any) -> Any:
        return self.statement.value(self._conn, **self.values | more)
