"""Reading a rule's eligible trainees, a page at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from testbed.row_by_row.rules import Rule

PAGE = 250

OWN = "studio_id = c.studio_id AND client_id = c.id"
_HOLDS_PLAN = f"""EXISTS (
    SELECT FROM spotter_source.subscriptions WHERE {OWN} AND status = 'ACTIVE'
    AND plan_id = ANY(%(plans)s) AND starts_at <= %(now)s
    AND (ends_at IS NULL OR ends_at > %(now)s))"""


@dataclass
class Query:
    db: Any
    rule: Rule
    only: list[str] | None

    def pages(
        self, columns: str = "", join: str = "", where: str = "TRUE", **values: Any
    ) -> Iterator[list[Any]]:
        rule, plans = self.rule, self.rule.settings.get("planIds")
        filters = ["c.deleted_at IS NULL", where]
        if rule.type != "TECHNIQUE_VIDEO":
            filters.append("c.status = 'ACTIVE'")
            if plans and rule.type not in ("NEW_CLIENT_IN_PLAN", "PLAN_EXPIRED"):
                filters.append(_HOLDS_PLAN)
        if self.only is not None:
            filters.append("c.id = ANY(%(only)s)")
        query = f"""
            SELECT c.id, c.first_name, c.coach_id, c.timezone {columns}
            FROM spotter_source.clients c {join}
            WHERE c.studio_id = %(studio)s AND c.id > %(after)s AND {" AND ".join(filters)}
            ORDER BY c.id LIMIT {PAGE}"""
        values |= {"studio": rule.studio.id, "now": rule.now, "cutoff": rule.now - rule.span}
        values |= {"plans": plans, "only": self.only, "after": ""}
        while page := self.db.execute(query, values).fetchall():
            yield [c for c in page if not rule.standing.is_muted(c.id, rule.type)]
            if len(page) < PAGE:
                return
            values["after"] = page[-1].id

    def rows(self, *parts: str, **values: Any) -> Iterator[Any]:
        for page in self.pages(*parts, **values):
            yield from page

    def related(
        self, page: list[Any], select: str, where: str, *values: Any
    ) -> dict[str, list[Any]]:
        """One query for a page's rows of another table."""
        query = (
            f"SELECT client_id, {select} WHERE studio_id = %s AND client_id = ANY(%s) AND {where}"
        )
        grouped = defaultdict(list)
        for row in self.db.execute(query, [self.rule.studio.id, [c.id for c in page], *values]):
            grouped[row.client_id].append(row)
        return grouped
