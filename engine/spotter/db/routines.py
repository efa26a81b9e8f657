"""Making the database's views, functions and triggers equal to their source, and no more."""

import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import psycopg
import sqlparse

from spotter.db.connection import Connection
from spotter.db.objects import objects, with_setting
from spotter.db.schema import fingerprint
from spotter.db.templates import SQL_ROOT, sql
from spotter.errors import InvalidInput

_HEAD = re.compile(
    r"^CREATE OR REPLACE (?:(?:FUNCTION|PROCEDURE|VIEW) (?P<name>[\w.]+)"
    r"|TRIGGER (?P<trigger>\w+)\s.*?\sON (?P<table>[\w.]+))",
    re.MULTILINE | re.DOTALL,
)
# How CREATE OR REPLACE refuses another result type, other argument names or other columns.
_NEEDS_A_DROP = (psycopg.errors.InvalidFunctionDefinition, psycopg.errors.InvalidTableDefinition)


@dataclass(frozen=True)
class Routine:
    name: str
    text: str

    def hash(self, search_path: str) -> str:
        return fingerprint({self.text: search_path if "FROM CURRENT" in self.text else ""})


@cache
def shipped() -> list[Routine]:
    """In the order in which they are created: each comes after those that it depends on."""
    paths = sorted((SQL_ROOT / "routines").glob("[!.]*.sql"))
    return _parse(path.read_text("utf-8") for path in paths)


def install_routines(conn: Connection, rendered: Mapping[str, str]) -> None:
    """`rendered` holds more routines. They come last and see the current search path. Their bodies
    are the caller's to check, since PostgreSQL's own check would lock the host's tables."""
    ours, extra = shipped(), _parse(rendered.values())
    path = sql("db#safe_search_path").value(conn)
    hashes = {routine.name: routine.hash(path) for routine in (*ours, *extra)}
    if len(hashes) < len(ours) + len(extra):
        raise ValueError("two routines have the same name")
    recorded = dict(sql("db#routines").rows(conn))
    gone = [each for each in objects(conn) if each.name in recorded.keys() - hashes.keys()]
    _drop(conn, gone, needs_the_name=False)
    unchanged = {name for name, hash in hashes.items() if recorded.get(name) == hash}
    with with_setting(conn, "search_path", "pg_catalog, pg_temp"):
        _create(conn, ours, unchanged)
    with with_setting(conn, "search_path", path), with_setting(conn, "check_function_bodies", "0"):
        _create(conn, extra, unchanged)
    if hashes != recorded:
        sql("db#record_routines").run(conn, names=list(hashes), hashes=list(hashes.values()))


def drop_retired(conn: Connection, *, after: float = 0) -> None:
    """If there are any, the statements that still use them get `after` seconds."""
    if retired := sql("db#retired").rows(conn):
        time.sleep(after)
        for each in retired:
            conn.execute(f"DROP FUNCTION IF EXISTS {each.identity}".encode(), prepare=False)


def dependents(conn: Connection) -> list[Any]:
    """Everything that is built on a view or function in Spotter's schemas."""
    oids = [each.oid for each in objects(conn) if each.type in ("view", "function")]
    return sql("db#dependents").rows(conn, oids=oids)


def recorded_names(conn: Connection) -> set[str]:
    return {row.name for row in sql("db#routines").rows(conn)}


def unchanged_names(conn: Connection) -> set[str]:
    """The shipped routines that the database has just as they are."""
    recorded, path = dict(sql("db#routines").rows(conn)), sql("db#safe_search_path").value(conn)
    return {each.name for each in shipped() if recorded.get(each.name) == each.hash(path)}


def require_spared(conn: Connection, hosts_objects: Iterable[Any]) -> None:
    """A CASCADE may take our own routines, which are made again, but nothing of the host's."""
    exists = sql("db#exists")
    lost = {each.description for each in hosts_objects if not exists.value(conn, **each._asdict())}
    if lost:
        raise InvalidInput(
            "nothing was changed, because these depend on a view or function that this version "
            "must drop. Drop them, run `spotter migrate`, and create them again",
            sorted(lost),
        )


def _parse(texts: Iterable[str]) -> list[Routine]:
    routines = []
    for text in texts:
        for statement in sqlparse.split(text):
            heads = list(_HEAD.finditer(statement))
            if len(heads) != 1:
                raise ValueError(f"not one function, view or trigger: {statement[:200]}")
            name = heads[0]["name"] or f"{heads[0]['table']}.{heads[0]['trigger']}"
            routines.append(Routine(name, statement[heads[0].start() :]))
    return routines


def _create(conn: Connection, routines: Iterable[Routine], unchanged: set[str]) -> None:
    present = {each.name for each in objects(conn)}
    for routine in routines:
        if routine.name not in present:
            conn.execute(routine.text.encode(), prepare=False)
        elif routine.name not in unchanged and _replace(conn, routine):
            present = {each.name for each in objects(conn)}


def _replace(conn: Connection, routine: Routine) -> bool:
    """In place if PostgreSQL can, which keeps what is built on it. Returns whether it dropped."""
    old = objects(conn, routine.name)
    try:
        with conn.transaction():
            conn.execute(routine.text.encode(), prepare=False)
    except _NEEDS_A_DROP:
        _drop(conn, old)
        conn.execute(routine.text.encode(), prepare=False)
        return True
    has_other_arguments = len(objects(conn, routine.name)) > len(old)
    if has_other_arguments:  # PostgreSQL has made a second function beside the first.
        alike = sql("db#is_ambiguous").value(conn, oids=[each.oid for each in old])
        _drop(conn, old, needs_the_name=alike)
    return has_other_arguments


def _drop(conn: Connection, found: Iterable[Any], *, needs_the_name: bool = True) -> None:
    """A host's call may be under way, and waiting for our locks. So a function is only retired,
    until `drop_retired`. A public one moves out of sight. A helper is found by name, and stays."""
    for each in found:
        can_linger = each.type == "function" and not sql("db#dependents").row(conn, oids=[each.oid])
        if can_linger and each.name.startswith("spotter."):
            command = f"ALTER FUNCTION {each.identity} SET SCHEMA spotter_migrations"
        elif can_linger and not needs_the_name:
            command = f"COMMENT ON FUNCTION {each.identity} IS 'retired'"
        else:
            command = f"DROP {each.type} IF EXISTS {each.identity} CASCADE"
        with suppress(psycopg.errors.UndefinedFunction), conn.transaction():  # A CASCADE took it.
            conn.execute(command.encode(), prepare=False)
