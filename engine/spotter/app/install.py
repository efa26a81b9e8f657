"""`spotter migrate`: everything a database needs before this code runs on it."""

from pathlib import Path

from spotter.app.builtins import bundles
from spotter.db.connection import Connection
from spotter.db.migrations import apply_migrations
from spotter.runtime.builtins import register_builtins


def migrate(conn: Connection, sql_dir: Path | None = None) -> list[str]:
    """Returns the migrations that were applied."""
    applied = apply_migrations(conn)
    register_builtins(conn, bundles(sql_dir))
    return applied
