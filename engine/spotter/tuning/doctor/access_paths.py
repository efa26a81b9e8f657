"""How the engine looks rows up in each source, and what that comes to on the host's tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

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


ACCESS_PATHS = (
    AccessPath("studios", ("id",)),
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
    studio = () if path.source == "studios" else ("studio_id",)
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
