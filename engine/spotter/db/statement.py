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

from spotter.db.connection import Connection, commits_at_once
from spotter.db.engine_connection import EngineConnection

# Brackets a parameter's name in rendered text. SQL cannot contain it, so nothing collides.
MARK = "\0"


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
        set_json_loads(json.loads, cursor)  # Django's connections leave jsonb as text.
        return self._execute(cursor, values)

    def binary_rows(self, conn: Connection, /, **values: Any) -> list[Any]:
        """Plain tuples, sent in binary, which spares both sides the quoting of large arrays."""
        cursor = psycopg.RawCursor(conn, row_factory=tuple_row)
        cursor.format = Format.BINARY
        return self._execute(cursor, values).fetchall()

    def rows(self, conn: Connection, /, **values: Any) -> list[Any]:
        return self.run(conn, **values).fetchall()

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
        conn, parameters = cursor.connection, [values[name] for name in self.names] or None
        if isinstance(conn, EngineConnection) and conn.needs_transactions and commits_at_once(conn):
            # What cannot run in a transaction, such as VACUUM, falls through.
            with suppress(psycopg.errors.ActiveSqlTransaction), conn.transaction():
                return cursor.execute(self._encoded, parameters)
        return cursor.execute(self._encoded, parameters)

    def _fill(self, parameters: Mapping[str, str]) -> str:
        return "".join(
            parameters[piece] if position % 2 else piece
            for position, piece in enumerate(self._pieces)
        )
