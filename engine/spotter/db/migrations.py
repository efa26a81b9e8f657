"""Applying yoyo migrations so that a crash or a second `migrate` can do no harm."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yoyo import internalmigrations, read_migrations
from yoyo.backends.core.postgresql import PostgresqlPsycopgBackend
from yoyo.connections import parse_uri

from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import SQL_ROOT, sql
from spotter.errors import SpotterError

OLDEST_SERVER = 15


def apply_migrations(conn: Connection) -> list[str]:
    """Bring the tables, views and functions up to date. Returns the migrations applied."""
    require_supported(conn)
    migrations = read_migrations(str(SQL_ROOT / "migrations"))
    applied: list[str] = []
    while True:
        with migration_transaction(conn):
            sql("db#enter_yoyo_schema").run(conn)
            backend = _Backend(conn)
            pending = backend.to_apply(migrations)
            if not pending:
                _replace_routines(conn)
                return applied
            pending[0].process_steps(backend, "apply")
            backend.mark_one(pending[0], log=False)
            applied.append(pending[0].id)


@contextmanager
def migration_transaction(conn: Connection) -> Iterator[None]:
    """One step of `migrate`. Its lock ends with the transaction, however that ends."""
    with conn.transaction():
        sql("db#begin_migration").run(conn)
        schema.refuse_newer(schema.installed(conn))
        yield


def require_supported(conn: Connection) -> None:
    if (major := conn.info.server_version // 10_000) < OLDEST_SERVER:
        raise SpotterError(f"Spotter needs PostgreSQL {OLDEST_SERVER} or later, not {major}")
    if (encoding := conn.info.parameter_status("server_encoding")) != "UTF8":
        raise SpotterError(f"Spotter needs a UTF8 database, not {encoding}")


def _replace_routines(conn: Connection) -> None:
    installation = schema.installed(conn)
    if installation is None or installation.routines_hash != schema.routines_hash():
        for text in schema.routines().values():
            conn.execute(text.encode(), prepare=False)
    sql("db#record_installation").run(
        conn, version=schema.version(), routines_hash=schema.routines_hash()
    )


class _Backend(PostgresqlPsycopgBackend):  # type: ignore[misc]
    """yoyo inside our transaction, so a migration and the record of it commit together."""

    def __init__(self, conn: Connection) -> None:
        self._borrowed = conn
        super().__init__(parse_uri("postgresql://"), "_yoyo_migration")

    def connect(self, dburi: object) -> Connection:
        return self._borrowed

    def transaction(self, rollback_on_exit: bool = False) -> Any:
        return self._borrowed.transaction(force_rollback=rollback_on_exit)

    def ensure_internal_schema_updated(self) -> None:
        if internalmigrations.needs_upgrading(self):
            internalmigrations.upgrade(self)
