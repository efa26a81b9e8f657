"""Calling the SQL functions and views that any client can use, in the caller's transaction."""

from typing import Any

from spotter.db.connection import Connection
from spotter.db.statement import Statement
from spotter.paging import Row
from spotter.runtime import calls
from spotter.runtime.calls import Call


def ask(statement: Statement, /, **values: Any) -> Call[list[Row]]:
    """Hosts may pass integer or UUID keys as they are."""
    ids = {
        name: str(value)
        for name, value in values.items()
        if name in ("studio_id", "client_id", "coach_id", "actor") and value is not None
    }
    return calls.ask(statement, **values | ids)


def call(conn: Connection, statement: Statement, /, **values: Any) -> list[Row]:
    """A refusal leaves the transaction usable."""
    return calls.run(conn, ask(statement, **values))
