"""Turning the levels of sql/privileges.toml into GRANT and REVOKE statements."""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from psycopg.sql import Identifier

from spotter.db.connection import Connection, atomic
from spotter.db.objects import act_as_owner, objects
from spotter.db.schema import require_current
from spotter.db.templates import SQL_ROOT, sql
from spotter.errors import InvalidInput, NotFound

LEGACY = "legacy"
"""What an upgrade from 0.1.0 leaves a role with, until it is granted a level."""

_TO_USE = {
    "schema": "USAGE",
    "sequence": "USAGE",
    "function": "EXECUTE",
    "procedure": "EXECUTE",
    "view": "SELECT",
    "table": "SELECT",
}
_TO_WRITE = ("SELECT", "INSERT", "UPDATE", "DELETE")


class Grant(NamedTuple):
    name: str
    role: str | None
    """None is PUBLIC."""
    privilege: str
    column: str | None = None
    grantable: bool = False


@dataclass(frozen=True)
class Change:
    levels: list[str]
    """All that the role has afterwards."""
    statements: list[str]
    member_of_owner: str | None
    """The owner, if the role can act as it and so is not limited by its levels."""


@cache
def declared() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((SQL_ROOT / "privileges.toml").read_text("utf-8"))


def levels_by_role(conn: Connection) -> dict[str, list[str]]:
    return dict(sql("db#levels").rows(conn))


def change_levels(
    conn: Connection,
    role: str,
    *,
    add: Collection[str] = (),
    remove: Collection[str] = (),
    dry_run: bool = False,
) -> Change:
    """Being granted any level ends a role's `legacy` rights."""
    with atomic(conn):
        owner = act_as_owner(conn)
        require_current(conn)
        if (found := sql("db#role").row(conn, role=role, owner=owner)) is None:
            raise NotFound(f"there is no role {role!r}: create it first")
        if role == owner:
            raise InvalidInput(f"{role!r} owns Spotter's tables, so it needs no level")
        schema = _Schema(conn)
        old = levels_by_role(conn).get(role, [])
        new = sorted({*old, *add} - {*remove} - ({LEGACY} if add else set()))
        wanted = schema.grants_for(role, new)
        statements = [
            *schema.statements("REVOKE", schema.grants_for(role, old) - wanted),
            *schema.statements("GRANT", wanted),
            sql("db#forget_levels").with_literals(conn, role=role),
            sql("db#record_levels").with_literals(conn, role=role, levels=new),
        ]
        if not dry_run:
            _run(conn, statements)
    return Change(new, statements, owner if found.acts_as_owner else None)


def on_routines(conn: Connection) -> set[Grant]:
    """The grants that would be lost if a view or function had to be dropped and made again."""
    schema = _Schema(conn)
    return {each for each in schema.held if schema.named[each.name].type in ("view", "function")}


def settle(conn: Connection, earlier: Iterable[Grant]) -> None:
    """Close every function to PUBLIC. Restore earlier grants, and extend levels to new objects."""
    schema = _Schema(conn)
    wanted = {each for each in earlier if schema.has(each.name, each.column)}
    for name, role, privilege, *_ in list(wanted):
        if privilege == "SELECT":  # A view's functions run with the rights of its reader.
            wanted |= {Grant(called, role, "EXECUTE") for called in schema.calls(name)}
    for role, levels in levels_by_role(conn).items():
        wanted |= schema.grants_for(role, levels)
    public = {each for each in schema.held | wanted if each[1:3] == (None, "EXECUTE")}
    _run(conn, schema.statements("REVOKE", schema.held & public))
    _run(conn, schema.statements("GRANT", wanted - public - schema.held))


class _Schema:
    """The objects that are ours to grant."""

    def __init__(self, conn: Connection) -> None:
        found = [each for each in objects(conn) if each.is_ours and each.type in _TO_USE]
        self.named: dict[str, Any] = {each.name: each for each in found}
        self._names = {each.oid: each.name for each in found}
        self.held = {Grant(each.name, *grant) for each in found for grant in each.grants}

    def has(self, name: str, column: str | None = None) -> bool:
        return name in self.named and column in (None, *self.named[name].columns)

    def calls(self, name: str) -> Iterator[str]:
        for called in filter(None, map(self._names.get, self.named[name].calls)):
            if called != name:
                yield from (called, *self.calls(called))

    def grants_for(self, role: str, levels: Iterable[str]) -> set[Grant]:
        grants = set()
        for level in (declared()[name] for name in levels):
            grants |= self.grants_for(role, level.get("includes", []))
            used = list(filter(self.has, level["uses"]))
            if "spotter_private" in used:
                used += filter(self._gives_no_rights, self.named)
            used += [called for name in used for called in self.calls(name)]
            grants |= {Grant(name, role, _TO_USE[self.named[name].type]) for name in used}
            for table in filter(self.has, level.get("writes", [])):
                grants |= {Grant(table, role, privilege) for privilege in _TO_WRITE}
        return grants

    def statements(self, verb: str, grants: Iterable[Grant]) -> list[str]:
        """One for each object and role."""
        grouped = defaultdict(list)
        for name, role, privilege, column, grantable in grants:
            found = self.named[name]
            kind = "TABLE" if found.type == "view" else found.type.upper()
            grantee = "PUBLIC" if role is None else _quoted(role)
            rest = f"ON {kind} {found.identity} {'TO' if verb == 'GRANT' else 'FROM'} {grantee}"
            rest += " WITH GRANT OPTION" if grantable else ""
            grouped[rest].append(f"{privilege} ({_quoted(column)})" if column else privilege)
        return [f"{verb} {', '.join(sorted(grouped[rest]))} {rest}" for rest in sorted(grouped)]

    def _gives_no_rights(self, name: str) -> bool:
        """Such a private object needs no decision: the rights to the tables decide."""
        found = self.named[name]
        is_plain = found.type in ("sequence", "function", "procedure") and not found.is_definer
        return is_plain and name.startswith("spotter_private.")


def _quoted(name: str) -> str:
    return Identifier(name).as_string(None)


def _run(conn: Connection, statements: Sequence[str]) -> None:
    if statements:
        conn.execute(";\n".join(statements).encode(), prepare=False)
