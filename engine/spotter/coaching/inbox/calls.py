"""Calling the SQL functions and views that any client can use, in the caller's transaction."""

from typing import Any

from spotter.db.connection import Connection
from spotter.db.statement import Statement
from spotter.runtime.payloads import refusals

Row = dict[str, Any]


def call(conn: Connection, statement: Statement, /, **values: Any) -> list[Row]:
    """A refusal leaves the transaction usable. Hosts may pass integer or UUID keys as they are."""
    ids = {
        name: str(value)
        for name, value in values.items()
        if name in ("studio_id", "client_id", "coach_id", "actor") and value is not None
    }
    with refusals(conn):
        return [row._asdict() for row in statement.rows(conn, **values | ids)]
