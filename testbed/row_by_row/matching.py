"""Who matches a rule. Plain predicates run in SQL, a page at a time; the rest is Python."""

import calendar
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from testbed.row_by_row.rules import Rule, zone_of

PAGE = 250

_OWN = "studio_id = c.studio_id AND client_id = c.id"
_HOLDS_PLAN = f"""EXISTS (
    SELECT FROM spotter_source.subscriptions WHERE {_OWN} AND status = 'ACTIVE'
    AND plan_id = ANY(%(plans)s) AND starts_at <= %(now)s
    AND (ends_at IS NULL OR ends_at > %(now)s))"""


@dataclass
class Match:
    client: Any
    entity: str
    anchor: datetime
    evidence: dict[str, Any]
    raisable: bool = True


def matches(db: Any, rule: Rule, only: list[str] | None = None) -> Iterator[Match]:
    """All of a studio's matches, or those of some trainees."""
    return _MATCHERS[rule.type](_Query(db, rule, only), rule)


@dataclass
class _Query:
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
            if plans and rule.type != "NEW_CLIENT_IN_PLAN":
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
            yield page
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


def _program(type: str) -> str:
    return f"""JOIN LATERAL (
        SELECT * FROM spotter_source.programs WHERE {_OWN} AND status = 'ACTIVE' AND type = '{type}'
        ORDER BY updated_at DESC, id DESC LIMIT 1) p ON TRUE"""


def _day_of(moment: datetime, client: Any, rule: Rule) -> date:
    return moment.astimezone(zone_of(client.timezone, rule.studio.timezone)).date()


def _timed(client: Any, rule: Rule) -> Match:
    return Match(client, client.id, client.anchor, {"days": abs(rule.now - client.anchor).days})


def _dated(client: Any, day: date, **evidence: Any) -> Match:
    return Match(client, client.id, datetime.combine(day, time(), UTC), evidence)


def _inactive(query: _Query, rule: Rule) -> Iterator[Match]:
    seen = "coalesce(c.last_seen_at, c.created_at)"
    return (_timed(c, rule) for c in query.rows(f", {seen} AS anchor", "", f"{seen} <= %(cutoff)s"))


def _no_workout(query: _Query, rule: Rule) -> Iterator[Match]:
    bands = {
        name: timedelta(days)
        for name, days in rule.settings.get("thresholdByFrequency", {}).items()
    }
    last = f"(SELECT max(completed_at) FROM spotter_source.workout_logs WHERE {_OWN})"
    for c in query.rows(
        f", c.created_at, p.workouts_per_week, coalesce({last}, c.created_at) AS anchor",
        _program("TRAINING"),
        f"""c.created_at <= %(latest)s AND NOT EXISTS (
            SELECT FROM spotter_source.workout_logs WHERE {_OWN} AND completed_at > %(latest)s)""",
        latest=rule.now - min([rule.span, *bands.values()]),
    ):
        weekly = c.workouts_per_week or 0
        band = "high" if weekly >= 5 else "medium" if weekly >= 3 else "low" if weekly >= 1 else ""
        if max(c.anchor, c.created_at) <= rule.now - bands.get(band, rule.span):
            yield _timed(c, rule)


def _plan_expiring(query: _Query, rule: Rule) -> Iterator[Match]:
    join = f"""JOIN LATERAL (
        SELECT max(ends_at) AS anchor, bool_or(ends_at IS NULL) AS open_ended
        FROM spotter_source.subscriptions WHERE {_OWN} AND status = 'ACTIVE') s ON TRUE"""
    where = "NOT s.open_ended AND s.anchor > %(now)s AND s.anchor <= %(horizon)s"
    return (
        _timed(c, rule) for c in query.rows(", s.anchor", join, where, horizon=rule.now + rule.span)
    )


def _stale(query: _Query, rule: Rule) -> Iterator[Match]:
    program = _program(rule.type.removesuffix("_PLAN_STALE"))
    return (
        _timed(c, rule)
        for c in query.rows(", p.updated_at AS anchor", program, "p.updated_at <= %(cutoff)s")
    )


def _videos(query: _Query, rule: Rule) -> Iterator[Match]:
    pending = (
        f"EXISTS (SELECT FROM spotter_source.technique_videos WHERE {_OWN} AND status = 'PENDING')"
    )
    for page in query.pages("", "", pending):
        videos = query.related(
            page, "id, created_at FROM spotter_source.technique_videos", "status = 'PENDING'"
        )
        for c in page:
            for video in videos[c.id]:
                yield Match(
                    c, video.id, video.created_at, {}, video.created_at <= rule.now - rule.span
                )


def _birthday(query: _Query, rule: Rule) -> Iterator[Match]:
    for c in query.rows(", c.birth_date", "", "c.birth_date IS NOT NULL"):
        today, born = _day_of(rule.now, c, rule), (c.birth_date.month, c.birth_date.day)
        if born == (2, 29) and not calendar.isleap(today.year):
            born = (2, 28)
        if born == (today.month, today.day):
            yield _dated(c, today)


def _calories(query: _Query, rule: Rule) -> Iterator[Match]:
    sign, threshold = (1 if rule.type == "CALORIE_OVER" else -1), rule.threshold
    for page in query.pages(", p.daily_kcal", _program("NUTRITION"), "NOT p.is_file"):
        meals = query.related(
            page,
            "calories, consumed_at FROM spotter_source.meal_logs",
            "consumed_at >= %s",
            rule.now - timedelta(hours=49),
        )
        for c in page:
            yesterday, kcal = _day_of(rule.now, c, rule) - timedelta(1), c.daily_kcal or []
            target = kcal[yesterday.isoweekday() % len(kcal)] if len(kcal) in (1, 7) else None
            if not target or target < 0:
                continue
            eaten = sum(
                m.calories or 0 for m in meals[c.id] if _day_of(m.consumed_at, c, rule) == yesterday
            )
            if sign * (eaten - target) * 100 >= threshold * target:
                yield _dated(c, yesterday, eaten=float(eaten), target=float(target))


def _aerobic(query: _Query, rule: Rule) -> Iterator[Match]:
    columns = ", p.cardio_minutes, p.cardio_per, p.cardio_by_label, p.workouts_per_week"
    for page in query.pages(
        columns, _program("TRAINING"), "NOT p.is_file AND p.cardio_minutes > 0"
    ):
        logs = query.related(
            page,
            "label, completed_at FROM spotter_source.workout_logs",
            "completed_at >= %s",
            rule.now - timedelta(15),
        )
        for c in page:
            weekly, today = c.workouts_per_week or 0, _day_of(rule.now, c, rule)
            goal = Fraction(c.cardio_minutes) * (weekly if c.cardio_per == "WORKOUT" else 1)
            sunday = today - timedelta(today.isoweekday() % 7 + 7)
            share, minutes = goal / max(weekly, 1), c.cardio_by_label or {}
            credit = sum(
                minutes.get(log.label, share)
                for log in logs[c.id]
                if 0 <= (_day_of(log.completed_at, c, rule) - sunday).days < 7
            )
            if goal > 0 and (goal - credit) * 100 >= Fraction(rule.threshold) * goal:
                yield _dated(c, sunday, credit=float(credit), goal=float(goal))


def _new_in_plan(query: _Query, rule: Rule) -> Iterator[Match]:
    plans = rule.settings.get("planIds")
    recent = f"""EXISTS (
        SELECT FROM spotter_source.subscriptions WHERE {_OWN} AND created_at > %(cutoff)s)"""
    for page in query.pages("", "", recent):
        held = query.related(
            page,
            "plan_id, status, created_at FROM spotter_source.subscriptions",
            "TRUE ORDER BY created_at DESC, id DESC",
        )
        for c in page:
            for plan, first in {row.plan_id: row for row in held[c.id]}.items():
                if (
                    (not plans or plan in plans)
                    and first.status == "ACTIVE"
                    and first.created_at > rule.now - rule.span
                ):
                    yield Match(c, f"{escaped(c.id)}:{escaped(plan)}", first.created_at, {})


def escaped(id: str) -> str:
    return id.replace("%", "%25").replace(":", "%3A")


_MATCHERS = {
    "INACTIVE": _inactive,
    "NO_WORKOUT": _no_workout,
    "PLAN_EXPIRING": _plan_expiring,
    "TRAINING_PLAN_STALE": _stale,
    "NUTRITION_PLAN_STALE": _stale,
    "TECHNIQUE_VIDEO": _videos,
    "MILESTONE": _birthday,
    "CALORIE_UNDER": _calories,
    "CALORIE_OVER": _calories,
    "AEROBIC_MISSED": _aerobic,
    "NEW_CLIENT_IN_PLAN": _new_in_plan,
}
