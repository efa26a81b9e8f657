"""`spotter migrate`: everything a database needs before this code runs on it."""

from pathlib import Path

from spotter.app.builtins import bundles
from spotter.coaching.install import put_in_force
from spotter.coaching.library import Library
from spotter.db.connection import Connection
from spotter.db.migrations import apply_migrations, migration_transaction
from spotter.runtime.builtins import register_builtins


def migrate(conn: Connection, sql_dir: Path | None = None, *, force: bool = False) -> list[str]:
    """Returns the migrations that were applied."""
    library = Library.load(sql_dir)
    applied = apply_migrations(conn)
    register_builtins(conn, bundles(sql_dir))
    with migration_transaction(conn):
        put_in_force(conn, library, force=force)
    return applied
