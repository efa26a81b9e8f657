"""One transaction takes a database from any earlier version to this one."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import Any

from packaging.version import Version
from yoyo import internalmigrations, read_migrations
from yoyo.backends.core.postgresql import PostgresqlPsycopgBackend
from yoyo.connections import parse_uri

from spotter.db import privileges, routines, schema
from spotter.db.connection import Connection
from spotter.db.objects import act_as_owner, with_setting
from spotter.db.postgres import OLDEST_SERVER
from spotter.db.templates import SQL_ROOT, sql
from spotter.db.upgrade_locks import lock_what_will_change
from spotter.errors import SpotterError


@contextmanager
def upgrading(conn: Connection, patience: float, *, downgrade: bool = False) -> Iterator[list[str]]:
    """Inside a transaction: brings the tables up to date, and gives the migrations applied.
    The block installs the routines and the rest. Then the host gets its grants back."""
    require_supported(conn)
    act_as_owner(conn)
    installation = schema.installed(conn)
    schema.refuse_newer(installation)
    changes = installation is None or installation.routines_hash != schema.shipped_hash()
    if changes and installation is not None:
        if installation.version == schema.version():
            _require_newer_sql(conn, installation.routines_hash, downgrade)
        with with_setting(conn, "lock_timeout", f"{patience}s"):
            sql("db#stop_other_versions").run(conn)
        lock_what_will_change(conn, since=installation.version)
    routines.drop_retired(conn)  # Left by a `migrate` that was killed just after its commit.
    granted, dependents = privileges.on_routines(conn), routines.dependents(conn)
    applied = _apply_migrations(conn)
    ours = routines.recorded_names(conn)
    if changes:
        sql("db#record_version").run(
            conn, version=schema.version(), routines_hash=schema.shipped_hash(), release=_release()
        )
    yield applied
    routines.require_spared(conn, [each for each in dependents if each.name not in ours])
    privileges.settle(conn, granted)


def require_supported(conn: Connection) -> None:
    if (major := conn.info.server_version // 10_000) < OLDEST_SERVER:
        raise SpotterError(f"Spotter needs PostgreSQL {OLDEST_SERVER} or later, not {major}")
    if (encoding := conn.info.parameter_status("server_encoding")) != "UTF8":
        raise SpotterError(f"Spotter needs a UTF8 database, not {encoding}")


def _release() -> str:
    return metadata.version("spotter-engine")


def _require_newer_sql(conn: Connection, in_force: str, downgrade: bool) -> None:
    """Between versions that have the same tables, the higher release number is the newer. With
    equal numbers, it is the one that the database has not had before."""
    if downgrade:
        sql("db#forget_newer_versions").run(
            conn, left=in_force, routines_hash=schema.shipped_hash()
        )
        return
    releases = {row.routines_hash: row.release for row in sql("db#versions").rows(conn)}
    ours, theirs = Version(_release()), Version(releases.get(in_force, "0"))
    if ours < theirs:
        cause = f"the database has the SQL of Spotter {theirs}, and this is {ours}"
    elif ours == theirs and schema.shipped_hash() in releases:
        cause = "the database has had this Spotter's SQL, and has since been given newer"
    else:
        return
    raise schema.SchemaMismatch(f"{cause}: upgrade spotter-engine, or go back with --downgrade")


def _apply_migrations(conn: Connection) -> list[str]:
    sql("db#add_yoyo_schema").run(conn)
    with with_setting(conn, "search_path", "spotter_migrations"):
        backend = _Backend(conn)
        pending = backend.to_apply(read_migrations(str(SQL_ROOT / "migrations")))
        for migration in pending:
            migration.process_steps(backend, "apply")
            backend.mark_one(migration, log=False)
    return [migration.id for migration in pending]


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
