"""Why items that no longer match are closing."""

from datetime import datetime, timedelta
from typing import Any

from testbed.row_by_row.matching import LAST_WORKOUT, WEEK, is_later, workout_ages
from testbed.row_by_row.paging import OWN, Query
from testbed.row_by_row.rules import Rule

_PRESENT = """SELECT id FROM spotter_source.clients
    WHERE studio_id = %s AND id = ANY(%s) AND deleted_at IS NULL"""
_VIDEOS = "SELECT id FROM spotter_source.technique_videos WHERE studio_id = %s AND id = ANY(%s)"
_FOR_EVER = "'9999-01-01Z'"
_PROGRAM = f"""(SELECT max(updated_at) FROM spotter_source.programs
    WHERE {OWN} AND status = 'ACTIVE' AND type = '{{}}')"""
_PAID_UNTIL = f"""(SELECT max(coalesce(ends_at, {_FOR_EVER})) FROM spotter_source.subscriptions
    WHERE {OWN} AND status = 'ACTIVE' {{}})"""

# The time of the real thing that ends each type's lapse.
_REMEDIES = {
    "INACTIVE": "c.last_seen_at",
    "NO_WORKOUT": LAST_WORKOUT,
    "TRAINING_PLAN_STALE": _PROGRAM.format("TRAINING"),
    "NUTRITION_PLAN_STALE": _PROGRAM.format("NUTRITION"),
    "PLAN_EXPIRING": _PAID_UNTIL.format(""),
    "PLAN_EXPIRED": _PAID_UNTIL.format("AND (ends_at IS NULL OR ends_at > %(now)s)"),
}


def resolutions(db: Any, rule: Rule, items: list[Any]) -> dict[int, str]:
    client_ids = [item.client_id for item in items]
    remedy = _REMEDIES.get(rule.type, "NULL")
    eligible = {c.id: c for c in Query(db, rule, client_ids).rows(f", {remedy} AS remedied_at")}
    present = {row.id for row in db.execute(_PRESENT, [rule.studio.id, client_ids])}
    made_good = set()
    if rule.type == "TECHNIQUE_VIDEO":  # A video that is gone was never reviewed.
        entities = [item.entity for item in items]
        made_good = {row.id for row in db.execute(_VIDEOS, [rule.studio.id, entities])}
    elif rule.type == "TRAINING_DROPPED":
        made_good = _training_again(Query(db, rule, client_ids), rule)

    def resolution(item: Any) -> str:
        if item.client_id not in present:
            return "deleted"
        if item.client_id not in eligible:
            return "ineligible"
        if item.entity in made_good:
            return "recovered"
        return _of_a_lapse(rule, item, eligible[item.client_id].remedied_at)

    return {item.id: resolution(item) for item in items}


def _training_again(query: Query, rule: Rule) -> set[str]:
    """Those who have just worked out, or whose last week was as good as their usual one."""
    return {
        c.id
        for c, ages in workout_ages(query, rule)
        if any(age < timedelta(1) for age in ages)
        or sum(age < WEEK for age in ages) >= max(1, sum(age >= 2 * WEEK for age in ages) / 8)
    }


def _of_a_lapse(rule: Rule, item: Any, remedied_at: datetime | None) -> str:
    resumed_at = rule.resumed_at(item.client_id)
    if resumed_at and rule.type in ("INACTIVE", "NO_WORKOUT"):
        remedied_at = max(remedied_at or resumed_at, resumed_at)
    if remedied_at == resumed_at and is_later(resumed_at, item.anchor):
        return "ineligible"  # It was the pause that ended the lapse.
    return "recovered" if is_later(remedied_at, item.anchor) else "passed"
