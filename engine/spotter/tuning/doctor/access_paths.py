"""How the engine looks rows up in each source, and what that comes to on the host's tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from spotter.coaching.install import source_columns
from spotter.coaching.transaction import Transaction

CONDITION = "condition"
_MARKED = re.compile(r"num_nonnulls\('spotter:(\w+)'(?:::\w+)?, (.*?), 'spotter:end'", re.DOTALL)


@dataclass(frozen=True)
class AccessPath:
    source: str
    keys: tuple[str, ...]
    """What is matched after the studio: equalities first, then a range."""
    by_studio: bool = False
    """Whole studios are read too, so an index should begin with the studio."""
    condition: str | None = None
    reads: tuple[str, ...] = ()
    """Other columns that are read often enough to be worth keeping in the index."""
    only_for: str | None = None
    has_studio: bool = True


_SHIPPED = (
    AccessPath("studios", ("id",), has_studio=False),
    AccessPath("coaches", ("id",), by_studio=True),
    AccessPath("clients", ("id",), by_studio=True),
    AccessPath("client_coaches", ("client_id",), by_studio=True),
    AccessPath("subscriptions", ("client_id",), by_studio=True),
    AccessPath("subscriptions", ("id",)),
    AccessPath("programs", ("client_id",), True, "status = 'ACTIVE' AND type = 'TRAINING'"),
    AccessPath("programs", ("client_id",), True, "status = 'ACTIVE' AND type = 'NUTRITION'"),
    AccessPath("workout_logs", ("client_id", "completed_at"), reads=("label",)),
    AccessPath("meal_logs", ("client_id", "consumed_at"), reads=("calories",)),
    AccessPath("technique_videos", ("client_id",), True, "status = 'PENDING'"),
    AccessPath("technique_videos", ("id",)),
    AccessPath("form_templates", ("id",)),
    AccessPath("form_assignments", ("id",)),
    AccessPath("form_assignments", ("studio_id", "due_at"), condition="status = 'PENDING'"),
    AccessPath("form_responses", ("id",)),
    AccessPath(
        "form_responses",
        ("client_id",),
        condition="feedback_sent_at IS NULL",
        only_for="FORM_FILLED_OVERDUE",
    ),
)


def access_paths(tx: Transaction) -> Iterator[AccessPath]:
    library = tx.library
    for path in _SHIPPED:
        if path.source in library.sources and path.only_for in (None, *library.triggers):
            yield path
    for name in library.further_sources:
        if readers := "\n".join(library.readers(name)):
            columns = {column.name: column.type_display for column in source_columns(tx, name)}
            yield from _of_further_source(name, columns, readers)


def _of_further_source(name: str, columns: dict[str, str], readers: str) -> Iterator[AccessPath]:
    """Judged by its columns' names, and by what the files that read it do with them."""
    path = partial(AccessPath, name, has_studio="studio_id" in columns)
    by_id = "id" in columns and re.search("subject_id|one_row|entity_source", readers)
    if "client_id" in columns and (not by_id or "client_id" in readers):
        ranges = [
            column
            for column, kind in columns.items()
            if kind.startswith(("timestamptz", "date")) and _is_ranged(column, readers)
        ]
        yield path(("client_id", *ranges[:1]), by_studio="trainee_rows" in readers)
    if by_id or ("id" in columns and "client_id" not in columns):
        yield path(("id",))
    if columns.keys() & {"studio_id", "client_id", "id"} == {"studio_id"}:
        yield path(("studio_id",))


def _is_ranged(column: str, text: str) -> bool:
    """Whether SQL sorts by a column, takes its first or last value, or filters by a range of it."""
    named = rf"(?:\w+\.)?\b{column}\b"
    uses = rf"(?:ORDER\s+BY\s+|m(?:in|ax)\(){named}|(?:WHERE|AND)\s+{named}\s*(?:[<>]|BETWEEN)"
    return bool(re.fullmatch("[a-z_][a-z0-9_]*", column) and re.search(uses, text, re.IGNORECASE))


@dataclass(frozen=True)
class Scan:
    """One host table in the plan of a source."""

    schema: str
    table: str
    alias: str
    expressions: dict[str, str]
    """The source's columns that come from this table alone, and the path's `CONDITION`."""
    filter: str


def scans(tx: Transaction, path: AccessPath) -> list[Scan]:
    """PostgreSQL pushes a marked test of each column down to the table that the column comes
    from, through any views, joins and unions, and prints it in that table's terms."""
    studio = ("studio_id",) if path.has_studio else ()
    columns = tuple(dict.fromkeys((*studio, *path.keys, *path.reads)))
    probe = tx.query(
        "tuning/doctor#probe", name=path.source, columns=columns, condition=path.condition
    )
    return list(_scans_in(probe.value()[0]["Plan"]))


def _scans_in(node: dict[str, Any]) -> Iterator[Scan]:
    if "Relation Name" in node and (marked := dict(_MARKED.findall(node.get("Filter", "")))):
        yield Scan(node["Schema"], node["Relation Name"], node["Alias"], marked, node["Filter"])
    for child in node.get("Plans", ()):
        yield from _scans_in(child)
