"""What this code expects of a database, and checking that a database agrees."""

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import psycopg

from spotter.db.connection import Connection, atomic
from spotter.db.faults import PassingFault
from spotter.db.templates import SQL_ROOT, sql


class SchemaMismatch(PassingFault):
    """The database was migrated for other code, or not at all."""


def fingerprint(texts: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:16]


@cache
def version() -> int:
    """The number of the latest migration."""
    return max(int(path.name[:4]) for path in (SQL_ROOT / "migrations").glob("*.sql"))


@cache
def routines() -> dict[str, str]:
    """The current text of every view and function, in the order they are created."""
    paths = sorted((SQL_ROOT / "routines").glob("*.sql"))
    return {path.name: path.read_text("utf-8") for path in paths}


@cache
def routines_hash() -> str:
    return fingerprint(routines())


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
    if (installation.version, installation.routines_hash) != (version(), routines_hash()):
        raise SchemaMismatch("the database's Spotter schema is out of date: run `spotter migrate`")


def require_current(conn: Connection) -> None:
    require_match(installed(conn))
