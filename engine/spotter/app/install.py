"""`spotter migrate`: everything a database needs before this code runs on it."""

from pathlib import Path

from spotter.db.connection import Connection
from spotter.db.migrations import apply_migrations


def migrate(conn: Connection, sql_dir: Path | None = None) -> list[str]:
    """Returns the migrations that were applied."""
    return apply_migrations(conn)
