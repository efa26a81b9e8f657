"""What this code expects of a database, and checking that a database agrees."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import psycopg

from spotter.db.connection import Connection, atomic
from spotter.db.faults import PassingFault
from spotter.db.templates import SQL_ROOT, sql

NOT_INSTALLED = (
    psycopg.errors.InvalidSchemaName,
    psycopg.errors.UndefinedFunction,
    psycopg.errors.UndefinedTable,
)


class SchemaMismatch(PassingFault):
    """The database was migrated for other code, or not at all."""


def fingerprint(texts: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:16]


@cache
def migrations() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in (SQL_ROOT / "migrations").glob("*.sql")}


def version() -> int:
    """The number of the latest migration."""
    return max(migrations())


@cache
def shipped_hash() -> str:
    """Covers every shipped statement, matcher and routine, the catalogue and the privileges."""
    paths = [path for pattern in ("[!.]*.sql", "[!.]*.toml") for path in SQL_ROOT.rglob(pattern)]
    paths = [path for path in paths if path.parent != SQL_ROOT / "tests"]
    return fingerprint({p.relative_to(SQL_ROOT).as_posix(): p.read_text("utf-8") for p in paths})


def installed(conn: Connection) -> Any:
    """What the last `spotter migrate` recorded, or None."""
    try:
        with atomic(conn):
            return sql("db#installed").row(conn)
    except psycopg.errors.UndefinedTable:
        return None


def refuse_newer(installation: Any) -> None:
    if installation is not None and installation.version > version():
        raise SchemaMismatch(
            f"the database has schema version {installation.version}, but this Spotter knows "
            f"only {version()}: upgrade spotter-engine"
        )


def require_match(installation: Any) -> None:
    refuse_newer(installation)
    if installation is None:
        raise SchemaMismatch("the database has no Spotter schema: run `spotter migrate`")
    if installation.version < version():
        raise SchemaMismatch("the database's Spotter schema is out of date: run `spotter migrate`")
    if installation.routines_hash != shipped_hash():
        raise SchemaMismatch(
            "the database was migrated by a Spotter with other SQL: if this one is the newer, "
            "run `spotter migrate`; if not, upgrade spotter-engine"
        )


def require_current(conn: Connection) -> None:
    require_match(installed(conn))
