"""The platform's quiet hours."""

from datetime import time
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql


def quiet_hours(conn: Connection, starts: time | None = None, ends: time | None = None) -> Any:
    """Sets them, if they are given, and returns them."""
    return sql("coaching/messages/messages#quiet_hours").row(conn, starts=starts, ends=ends)
