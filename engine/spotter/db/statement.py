"""A rendered SQL statement, and running it on any psycopg connection."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.pq import Format
from psycopg.rows import namedtuple_row, tuple_row
from psycopg.sql import Literal
from psycopg.types.json import set_json_loads

from spotter.db.connection import AsyncConnection, Connection, commits_at_once
from spotter.db.engine_connection import EngineConnection

# Brackets a parameter's name in rendered text. SQL cannot contain it, so nothing collides.
MARK = "\0"

# A host may read these in its own way. Django relabels the zone of a time, or takes it off.
_LOADERS = {
    kind.oid: loader
    for kind in map(psycopg.adapters.types.__getitem__, ("numeric", "timestamptz", "uuid"))
    if (loader := psycopg.adapters.get_loader(kind.oid, Format.TEXT))
}


class Statement:
    """SQL with `$n` parameters, bound by name. A `%` in the text needs no escaping."""

    def __init__(self, rendered: str) -> None:
        self._pieces = rendered.split(MARK)
        self.names = tuple(dict.fromkeys(self._pieces[1::2]))
        self.text = self._fill({name: f"${n}" for n, name in enumerate(self.names, 1)})
        self._encoded = self.text.encode()

    def run(self, conn: Connection, /, **values: Any) -> psycopg.RawCursor[Any]:
        """Execute, giving named tuples whatever factories the connection was set up with."""
        cursor = psycopg.RawCursor(conn, row_factory=namedtuple_row)
        _read_plainly(cursor)
        return self._execute(cursor, values)

    def binary_rows(self, conn: Connection, /, **values: Any) -> list[Any]:
        """Plain tuples, sent in binary, which spares both sides the quoting of large arrays."""
        cursor = psycopg.RawCursor(conn, row_factory=tuple_row)
        cursor.format = Format.BINARY
        return self._execute(cursor, values).fetchall()

    def rows(self, conn: Connection, /, **values: Any) -> list[Any]:
        return self.run(conn, **values).fetchall()

    async def rows_async(self, conn: AsyncConnection, /, **values: Any) -> list[Any]:
        cursor = psycopg.AsyncRawCursor(conn, row_factory=namedtuple_row)
        _read_plainly(cursor)
        await cursor.execute(self._encoded, self._in_order(values))
        return await cursor.fetchall()

    def row(self, conn: Connection, /, **values: Any) -> Any:
        """The first row, or None."""
        return self.run(conn, **values).fetchone()

    def value(self, conn: Connection, /, **values: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.row(conn, **values)
        return None if row is None else row[0]

    def with_literals(self, conn: Connection | None, /, **values: Any) -> str:
        """The text with psycopg's quoted literals in place, for people to read or paste."""
        return self._fill({name: Literal(values[name]).as_string(conn) for name in self.names})

    def prefixed(self, prefix: str) -> "Statement":
        return Statement(prefix + MARK.join(self._pieces))

    def _execute(
        self, cursor: psycopg.RawCursor[Any], values: Mapping[str, Any]
    ) -> psycopg.RawCursor[Any]:
        conn, parameters = cursor.connection, self._in_order(values)
        if isinstance(conn, EngineConnection) and conn.needs_transactions and commits_at_once(conn):
            # What cannot run in a transaction, such as VACUUM, falls through.
            with suppress(psycopg.errors.ActiveSqlTransaction), conn.transaction():
                return cursor.execute(self._encoded, parameters)
        return cursor.execute(self._encoded, parameters)

    def _in_order(self, values: Mapping[str, Any]) -> list[Any] | None:
        return [values[name] for name in self.names] or None

    def _fill(self, parameters: Mapping[str, str]) -> str:
        return "".join(
            parameters[piece] if position % 2 else piece
            for position, piece in enumerate(self._pieces)
        )


def _read_plainly(cursor: psycopg.RawCursor[Any] | psycopg.AsyncRawCursor[Any]) -> None:
    if not isinstance(cursor.connection, EngineConnection):
        for oid, loader in _LOADERS.items():
            cursor.adapters.register_loader(oid, loader)
    set_json_loads(json.loads, cursor)
