"""Finding the indexes that the host's tables lack.

Each wanted index is first built on an empty temporary copy of its table. That proves the DDL,
and has PostgreSQL spell it as it spells the indexes that exist, so the two can be compared.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.sql import Identifier

from spotter.coaching.transaction import Transaction
from spotter.tuning.doctor.access_paths import CONDITION, AccessPath, Scan, access_paths, scans
from spotter.tuning.doctor.findings import Finding, ok, warning


@dataclass(frozen=True)
class Index:
    keys: list[str]
    conditions: list[str]
    definition: str
    """Its DDL from the list of keys on."""


def missing(tx: Transaction) -> list[Finding]:
    session = tx.query("tuning/doctor#session").row()
    if session.read_only or not session.may_use_temporary_tables:
        return [Finding("skipped", "needs the right to create temporary tables")]
    tx.query("tuning/doctor#plain_scans").run()
    tables: dict[str, _Table] = {}
    findings = [finding for path in access_paths(tx) for finding in _check(tx, path, tables)]
    return findings or [ok("every look-up in the sources has an index")]


def _check(tx: Transaction, path: AccessPath, tables: dict[str, "_Table"]) -> Iterator[Finding]:
    found = scans(tx, path)
    leading = next((key for key in path.keys if key != "studio_id"), "studio_id")
    keyed = [scan for scan in found if leading in scan.expressions]
    if not keyed:
        yield warning(
            f"no index can serve {path.source}.{leading}: it does not come from one table's row",
            f"Take it straight from a table in sources/{path.source}.sql, outside any LIMIT, "
            "window function or outer join.",
        )
    # A table that gives only the studio is joined by its key, unless whole studios are read.
    joined = [
        s for s in found if path.by_studio and s not in keyed and "studio_id" in s.expressions
    ]
    by_studio = AccessPath(path.source, ("studio_id",))
    for wanted, scan in [*((path, s) for s in keyed), *((by_studio, s) for s in joined)]:
        described = tx.query("tuning/doctor#table").row(schema=scan.schema, table=scan.table)
        if described is None:  # A foreign table's indexes are on another server.
            continue
        if described.name not in tables:
            tables[described.name] = _Table(tx, described)
        if finding := tables[described.name].serve(wanted, scan):
            yield finding


class _Table:
    def __init__(self, tx: Transaction, described: Any) -> None:
        self.tx, self.described = tx, described
        self.indexes = self._indexes_of(described.name)

    def serve(self, path: AccessPath, scan: Scan) -> Finding | None:
        """The index that this path lacks, which from then on counts as built."""
        names = [key for key in dict.fromkeys(("studio_id", *path.keys)) if key in scan.expressions]
        keys = [self._uncast(scan.expressions[name], scan) for name in names]
        included = self._included(scan, keys) if path.reads else []
        # An enum's cast to text is not immutable, so a condition on one cannot be in an index.
        wanted = self._rehearse(scan, keys, included, scan.expressions.get(CONDITION))
        wanted = wanted or self._rehearse(scan, keys, included, None)
        look_up = f"{path.source} by {', '.join(names)}"
        if wanted is None:
            return warning(
                f"no index can serve {look_up}: one of them is not immutable",
                "For a zoneless time, write column AT TIME ZONE 'UTC' in place of a cast.",
            )
        if self._is_served(path, wanted, has_studio=names[0] == "studio_id" and len(names) > 1):
            return None
        self.indexes.append(wanted)
        table = self.described.name
        how = "" if self.described.partitioned else " CONCURRENTLY"
        return Finding(
            "warning",
            f"{table} has no index for {look_up}",
            "Run this as the table's owner. `spotter doctor --ddl` prints it all for psql.",
            [f"CREATE INDEX{how} ON {table} {wanted.definition};", f"ANALYZE {table};"],
        )

    def _is_served(self, path: AccessPath, wanted: Index, *, has_studio: bool) -> bool:
        usable = [index for index in self.indexes if {*index.conditions} <= {*wanted.conditions}]

        def begun(keys: list[str]) -> bool:
            return any(index.keys[: len(keys)] == keys for index in usable)

        if begun(wanted.keys) or not has_studio:
            return begun(wanted.keys)
        studio, *rest = wanted.keys
        if "studio_id" in path.keys or (path.by_studio and not begun([studio])):
            return False
        # Where ids are unique across studios, an index without the studio finds the rows as well.
        return begun(rest) or begun([rest[0], studio, *rest[1:]])

    def _uncast(self, expression: str, scan: Scan) -> str:
        """A varchar column's own index serves its cast to text."""
        for column in self.described.varchar_columns:
            if re.fullmatch(rf"\({_qualified(column, scan)}\)::text", expression):
                return str(column)
        return expression

    def _included(self, scan: Scan, keys: list[str]) -> list[str]:
        """An index-only scan needs the columns under each expression too. One that can be long
        is left out: an index row has a size limit, and the host's writes must never hit it."""
        return [
            column
            for column in self.described.short_columns
            if re.search(_qualified(column, scan), scan.filter)
            and not any(re.fullmatch(_qualified(column, scan), k) or k == column for k in keys)
        ]

    def _rehearse(
        self, scan: Scan, keys: list[str], included: list[str], condition: str | None
    ) -> Index | None:
        alias = Identifier(scan.alias).as_string(self.tx.conn)
        ddl = self.tx.query(
            "tuning/doctor#rehearse_index",
            alias=alias,
            definitions=self.described.definitions,
            keys=tuple(keys),
            included=tuple(included),
            condition=condition,
        )
        try:
            with self.tx.conn.transaction(force_rollback=True):
                ddl.run()
                return self._indexes_of(f"pg_temp.{alias}")[0]
        except (psycopg.ProgrammingError, psycopg.NotSupportedError):
            return None

    def _indexes_of(self, table: str) -> list[Index]:
        return [Index(*row) for row in self.tx.query("tuning/doctor#indexes").rows(table=table)]


def _qualified(column: str, scan: Scan) -> str:
    """A pattern for a column as a plan prints it."""
    alias = re.escape(scan.alias.replace('"', '""'))
    return rf'(?<![\w"])"?{alias}"?\.{re.escape(column)}(?!\w)'
