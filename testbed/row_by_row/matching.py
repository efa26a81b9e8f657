"""Who matches a rule. Plain predicates run in SQL, a page at a time; the rest is Python."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from testbed.row_by_row.paging import OWN, Query
from testbed.row_by_row.rules import Rule, zone_of

WEEK = timedelta(7)
LAST_WORKOUT = f"(SELECT max(completed_at) FROM spotter_source.workout_logs WHERE {OWN})"


@dataclass
class Match:
    client: Any
    entity: str
    anchor: datetime
    evidence: dict[str, Any]
    raisable: bool = True
    due_at: datetime | None = None


def is_later(moment: datetime | None, than: datetime) -> bool:
    return moment is not None and moment - than > timedelta(seconds=1)


def matches(db: Any, rule: Rule, only: list[str] | None = None) -> Iterator[Match]:
    """All of a studio's matches, or those of some trainees."""
    return _MATCHERS[rule.type](Query(db, rule, only), rule)


def _program(type: str) -> str:
    return f"""JOIN LATERAL (
        SELECT * FROM spotter_source.programs WHERE {OWN} AND status = 'ACTIVE' AND type = '{type}'
        ORDER BY updated_at DESC, id DESC LIMIT 1) p ON TRUE"""


def _day_of(moment: datetime, client: Any, rule: Rule) -> date:
    return moment.astimezone(zone_of(client.timezone, rule.studio.timezone)).date()


def _sunday_of(day: date) -> date:
    return day - timedelta(day.isoweekday() % 7)


def _clock_start(client: Any, rule: Rule) -> datetime:
    return max(client.created_at, rule.resumed_at(client.id) or client.created_at)


def _start_of(day: date, client: Any, rule: Rule) -> datetime:
    return datetime.combine(day, time(), zone_of(client.timezone, rule.studio.timezone))


def _was_there_from(day: date, client: Any, rule: Rule) -> bool:
    return _start_of(day, client, rule) >= _clock_start(client, rule)


def _timed(client: Any, rule: Rule) -> Match:
    day = _day_of(client.anchor, client, rule).isoformat()
    return Match(
        client, client.id, client.anchor, {"days": abs(rule.now - client.anchor).days, "date": day}
    )


def _lapse(client: Any, rule: Rule) -> Match:
    """It is measured from a return, but still names the real date."""
    match = _timed(client, rule)
    match.anchor = max(match.anchor, rule.resumed_at(client.id) or match.anchor)
    return match


def _dated(client: Any, day: date, **evidence: Any) -> Match:
    anchor = datetime.combine(day, time(), UTC)
    return Match(client, client.id, anchor, {"date": day.isoformat(), **evidence})


def _inactive(query: Query, rule: Rule) -> Iterator[Match]:
    seen, cutoff = "coalesce(c.last_seen_at, c.created_at)", rule.now - rule.span
    lapses = (
        _lapse(c, rule) for c in query.rows(f", {seen} AS anchor", "", f"{seen} <= %(cutoff)s")
    )
    return (match for match in lapses if match.anchor <= cutoff)


def _no_workout(query: Query, rule: Rule) -> Iterator[Match]:
    bands = {
        name: timedelta(days)
        for name, days in rule.settings.get("thresholdByFrequency", {}).items()
    }
    for page in query.pages(
        ", c.created_at, p.workouts_per_week, p.updated_at, w.at IS NOT NULL AS has_trained"
        ", coalesce(w.at, c.created_at) AS anchor",
        f"{_program('TRAINING')}, LATERAL (SELECT {LAST_WORKOUT} AS at OFFSET 0) w",
        "c.created_at <= %(latest)s AND (w.at IS NULL OR w.at <= %(latest)s)",
        latest=rule.now - min([rule.span, *bands.values()]),
    ):
        beginners = [c for c in page if not c.has_trained]
        plans = beginners and query.related(
            beginners, "starts_at FROM spotter_source.subscriptions", "status = 'ACTIVE'"
        )
        for c in page:
            weekly = c.workouts_per_week or 0
            band = (
                "high" if weekly >= 5 else "medium" if weekly >= 3 else "low" if weekly >= 1 else ""
            )
            match, cutoff = _lapse(c, rule), rule.now - bands.get(band, rule.span)
            gates = [match.anchor, c.created_at]
            if not c.has_trained:
                started = min((plan.starts_at for plan in plans[c.id]), default=c.updated_at)
                gates += [c.updated_at, started]
                match.raisable = max(c.updated_at, started) <= cutoff
            match.due_at = max(gates) + (rule.now - cutoff)
            if max(match.anchor, c.created_at) <= cutoff:
                yield match


def workout_ages(query: Query, rule: Rule) -> Iterator[tuple[Any, list[timedelta]]]:
    """Each trainee of ten weeks' standing, with the age of each workout in those weeks."""
    began = rule.now - 10 * WEEK
    for page in query.pages(", c.created_at", "", "c.created_at <= %(began)s", began=began):
        logs = query.related(
            page,
            "completed_at FROM spotter_source.workout_logs",
            "completed_at > %s AND completed_at <= %s",
            began,
            rule.now,
        )
        for c in page:
            if _clock_start(c, rule) <= began:
                yield c, [rule.now - log.completed_at for log in logs[c.id]]


def _training_dropped(query: Query, rule: Rule) -> Iterator[Match]:
    for c, ages in workout_ages(query, rule):
        recent = sum(age < 2 * WEEK for age in ages)
        rate, usual = Fraction(recent, 2), Fraction(len(ages) - recent, 8)
        if usual >= 1 and (usual - rate) * 100 >= Fraction(rule.threshold) * usual:
            week = datetime.combine(_sunday_of(_day_of(rule.now, c, rule)), time(), UTC)
            yield Match(c, c.id, week, {"usualPerWeek": float(usual)})


def _plan_expired(query: Query, rule: Rule) -> Iterator[Match]:
    plans = rule.settings.get("planIds")
    join = f"""JOIN LATERAL (
        SELECT ends_at, plan_id FROM spotter_source.subscriptions
        WHERE {OWN} AND (ends_at IS NOT NULL OR status = 'ACTIVE')
        ORDER BY ends_at DESC NULLS FIRST, id DESC LIMIT 1) s ON TRUE"""
    ended = "s.ends_at BETWEEN %(cutoff)s AND %(now)s"
    for c in query.rows(", s.ends_at AS anchor, s.plan_id", join, ended):
        if not plans or c.plan_id in plans:
            yield _timed(c, rule)


def _plan_expiring(query: Query, rule: Rule) -> Iterator[Match]:
    join = f"""JOIN LATERAL (
        SELECT max(ends_at) AS anchor, bool_or(ends_at IS NULL) AS open_ended
        FROM spotter_source.subscriptions WHERE {OWN} AND status = 'ACTIVE') s ON TRUE"""
    where = "NOT s.open_ended AND s.anchor > %(now)s AND s.anchor <= %(horizon)s"
    return (
        _timed(c, rule) for c in query.rows(", s.anchor", join, where, horizon=rule.now + rule.span)
    )


def _stale(query: Query, rule: Rule) -> Iterator[Match]:
    program = _program(rule.type.removesuffix("_PLAN_STALE"))
    return (
        _timed(c, rule)
        for c in query.rows(", p.updated_at AS anchor", program, "p.updated_at <= %(cutoff)s")
    )


def _videos(query: Query, rule: Rule) -> Iterator[Match]:
    pending = (
        f"EXISTS (SELECT FROM spotter_source.technique_videos WHERE {OWN} AND status = 'PENDING')"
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


def _birthday(query: Query, rule: Rule) -> Iterator[Match]:
    for c in query.rows(", c.birth_date", "", "c.birth_date IS NOT NULL"):
        today, born = _day_of(rule.now, c, rule), (c.birth_date.month, c.birth_date.day)
        if born == (2, 29) and not calendar.isleap(today.year):
            born = (2, 28)
        if born == (today.month, today.day):
            yield _dated(c, today)


def _calories(query: Query, rule: Rule) -> Iterator[Match]:
    sign, threshold = (1 if rule.type == "CALORIE_OVER" else -1), rule.threshold
    for page in query.pages(", c.created_at, p.daily_kcal", _program("NUTRITION"), "NOT p.is_file"):
        meals = query.related(
            page,
            "calories, consumed_at FROM spotter_source.meal_logs",
            "consumed_at >= %s",
            rule.now - timedelta(hours=49),
        )
        for c in page:
            yesterday, kcal = _day_of(rule.now, c, rule) - timedelta(1), c.daily_kcal or []
            target = kcal[yesterday.isoweekday() % len(kcal)] if len(kcal) in (1, 7) else None
            if not target or target < 0 or not _was_there_from(yesterday, c, rule):
                continue
            logged = [m for m in meals[c.id] if _day_of(m.consumed_at, c, rule) == yesterday]
            if not logged and not rule.settings.get("countEmptyDays"):
                continue
            eaten = sum(meal.calories or 0 for meal in logged)
            if sign * (eaten - target) * 100 >= threshold * target:
                yield _dated(c, yesterday, eaten=float(eaten), target=float(target))


def _aerobic(query: Query, rule: Rule) -> Iterator[Match]:
    columns = (
        ", c.created_at, p.cardio_minutes, p.cardio_per, p.cardio_by_label, p.workouts_per_week"
    )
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
            sunday = _sunday_of(today) - timedelta(7)
            if not _was_there_from(sunday, c, rule):
                continue
            share, minutes = goal / max(weekly, 1), c.cardio_by_label or {}
            credit = sum(
                minutes.get(log.label, share)
                for log in logs[c.id]
                if 0 <= (_day_of(log.completed_at, c, rule) - sunday).days < 7
            )
            if goal > 0 and (goal - credit) * 100 >= Fraction(rule.threshold) * goal:
                match = _dated(c, sunday, credit=float(credit), goal=float(goal))
                match.due_at = _start_of(sunday + WEEK, c, rule)
                yield match


def _new_in_plan(query: Query, rule: Rule) -> Iterator[Match]:
    plans = rule.settings.get("planIds")
    recent = f"""EXISTS (
        SELECT FROM spotter_source.subscriptions WHERE {OWN} AND created_at > %(cutoff)s)"""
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
    "PLAN_EXPIRED": _plan_expired,
    "TRAINING_DROPPED": _training_dropped,
}
