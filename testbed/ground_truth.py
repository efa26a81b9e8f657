"""Runs the simulated studio, and sets its inbox against what really happened there.

The truth is the world's own record of each life. Nothing here asks Spotter what matches.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from psycopg.rows import dict_row

from spotter import Spotter
from spotter.app.demo.lives import DAY, Life, Row
from spotter.app.demo.platform import make_platform
from spotter.app.demo.simulation import SWITCHED_ON, Simulation
from spotter.app.demo.world import STUDIO, ZONE, World
from spotter.db.connection import Connection

END = datetime(2026, 6, 10, 9, tzinfo=UTC)

# Each kind of mistake, and what is counted as a chance to make it.
KINDS = {
    "returner": ("A returner is flagged before the threshold has passed", "returners"),
    "joiner": ("A joiner is flagged before the threshold has passed", "joiners"),
    "moved": ("An open item describes a fact that has since moved", "items whose fact moved"),
    "deleted": ("A deleted trainee has a live item", "items live at a deletion"),
    "empty day": ("Under the calorie target, with no meal logged", "calorie items"),
    "repeated": ("A calorie item within a week of the last", "calorie items"),
    "missed": ("A week without a visit gets no item", "such lapses"),
}

UNCAPPED = ("MILESTONE", "NEW_CLIENT_IN_PLAN")

_THRESHOLD = _COOLDOWN = 7 * DAY
_RESTORE = timedelta(hours=48)
_LIVE = "SELECT * FROM spotter.inbox WHERE studio_id = %s AND resolved_at IS NULL"
# The evidence that dates each type's item.
_DATES = {
    "INACTIVE": "since",
    "NO_WORKOUT": "since",
    "PLAN_EXPIRING": "endsOn",
    "TRAINING_PLAN_STALE": "updatedOn",
    "NUTRITION_PLAN_STALE": "updatedOn",
    "CALORIE_UNDER": "day",
    "CALORIE_OVER": "day",
    "AEROBIC_MISSED": "week",
}


@dataclass
class Verdict:
    coaches: int
    days: int
    raised: Counter[str] = field(default_factory=Counter)
    """By type, without what the first sweep found waiting."""
    open_items: list[int] = field(default_factory=list)
    """After each sweep."""
    wrong: dict[str, dict[Any, str]] = field(default_factory=lambda: {kind: {} for kind in KINDS})
    """By kind, a description of each item that was ever wrong in that way."""
    chances: dict[str, set[Any]] = field(default_factory=lambda: {kind: set() for kind in KINDS})
    messages: list[tuple[str, date, str]] = field(default_factory=list)
    """The trainee, the day and the type of each that the sender got."""

    def most_messages(self, days: int, but: Collection[str] = ()) -> int:
        """To one trainee in that many days running, leaving out some types."""
        windows = Counter(
            (client, day + later * DAY)
            for client, day, type in self.messages
            if type not in but
            for later in range(days)
        )
        return max(windows.values(), default=0)


def simulate(
    conn: Connection,
    dsn: str,
    *,
    trainees: int,
    days: int,
    seed: int,
    sweeps_a_day: int,
    caps: bool = True,
) -> Verdict:
    """After the first sweep, every swept type that is on also has a message."""
    make_platform(conn, studios=1, trainees=trainees, simulated=trainees, seed=seed, now=END)
    world, spotter = World(trainees=trainees, days=days, seed=seed, end=END), Spotter()
    audit = _Audit(world, DAY / sweeps_a_day)
    if not caps:
        spotter.save_message_policy(conn, {"maxPerDay": None, "maxPerWeek": None})
    for now in Simulation(conn, dsn, world).run(sweeps_a_day):
        audit.look(now, conn.cursor(row_factory=dict_row).execute(_LIVE, [STUDIO]).fetchall())
        if now == world.start:
            on = (t["type"] for t in spotter.catalogue() if t["swept"] and t["defaults"]["enabled"])
            told = [{"type": type, "notifyBody": type} for type in (*on, *SWITCHED_ON)]
            spotter.save_automations(
                conn, [{"studioId": STUDIO, "notify": True, **t} for t in told]
            )
        sent: list[Any] = []
        spotter.drain(dsn, now=now, sender=sent.append)
        audit.verdict.messages += [(m.client_id, _day(now), m.trigger_type) for m in sent]
    return audit.verdict


class _Audit:
    def __init__(self, world: World, between_sweeps: timedelta) -> None:
        self.verdict = Verdict(len(world.coach_ids), world.days)
        self._world, self._between_sweeps = world, between_sweeps
        self._last_seen: dict[int, Row] = {}
        self._first_fact: dict[int, Any] = {}
        self._last_raised: dict[tuple[str, str], datetime] = {}
        self._last_inactive: dict[str, datetime] = {}
        self._live: list[Row] = []

    def look(self, now: datetime, live: list[Row]) -> None:
        self._now, self._own = now, defaultdict(list)
        for table in ("workout_logs", "meal_logs", "subscriptions", "programs"):
            for row in self._world.tables[table].values():
                self._own[table, row["client_id"]].append(row)
        for item in self._live:
            if self._deleted_for(self._world.lives[item["client_id"]]) >= timedelta():
                self.verdict.chances["deleted"].add(item["id"])
        for item in live:
            for kind in self._mistakes(item, self._world.lives[item["client_id"]]):
                said = f"{now:%F %R} {item['auto_key'] or item['title']}: {item['detail']}"
                self.verdict.wrong[kind].setdefault(item["id"], said)
            self._remember(item)
        for life in self._world.lives.values():
            self._check_trainee(life)
        self.verdict.open_items.append(sum(item["status"] == "OPEN" for item in live))
        self._live = live

    def _remember(self, item: Row) -> None:
        if item["id"] not in self._last_seen:
            self._last_raised[item["type"], item["client_id"]] = item["created_at"]
            self.verdict.raised[item["type"]] += self._now > self._world.start
        if item["type"] == "INACTIVE":
            self._last_inactive[item["client_id"]] = self._now
        self._last_seen[item["id"]] = item

    def _mistakes(self, item: Row, life: Life) -> Iterator[str]:
        # A row that is simply gone may be a restore, counted from the sweep that first missed it.
        grace = _RESTORE + self._between_sweeps if life.fate == "erased" else timedelta()
        if self._deleted_for(life) >= grace:
            yield "deleted"
        if item["status"] != "OPEN" or self._deleted_for(life) >= timedelta():
            return
        if life.fate == "freezes" and self._now >= life.back_at and self._early(item, life.back_at):
            yield "returner"
        if life.fate == "joins" and self._early(item, self._could_start(item, life)):
            yield "joiner"
        if self._is_out_of_date(item, life):
            yield "moved"
        if item["type"].startswith("CALORIE"):
            yield from self._calorie_mistakes(item, life)

    def _early(self, item: Row, began: datetime) -> bool:
        """Whether it holds against them a time before `began`."""
        if item["type"] in ("INACTIVE", "NO_WORKOUT"):
            return self._now < began + _THRESHOLD
        first_day = item["evidence"].get("week") or item["evidence"].get("day")
        if item["type"] == "MILESTONE" or not first_day:
            return False
        return datetime.combine(date.fromisoformat(first_day), time(), ZoneInfo(ZONE)) < began

    def _could_start(self, item: Row, life: Life) -> datetime:
        return life.first_program if item["type"] == "NO_WORKOUT" else life.signed_up

    def _is_out_of_date(self, item: Row, life: Life) -> bool:
        if item["type"] == "TECHNIQUE_VIDEO":
            said, fact = (
                life.id,
                self._world.tables["technique_videos"][item["entity"]]["client_id"],
            )
        elif day := self._date_of_fact(item["type"], life):
            said, fact = item["evidence"].get(_DATES[item["type"]]), day.isoformat()
        else:
            return False
        if self._first_fact.setdefault(item["id"], fact) != fact:
            self.verdict.chances["moved"].add(item["id"])
        # However a text writes its date, it must change when the date does.
        before, name = self._last_seen.get(item["id"], item), _DATES.get(item["type"])
        redated = before["evidence"].get(name) != item["evidence"].get(name)
        return said != fact or (redated and before["detail"] == item["detail"])

    def _date_of_fact(self, type: str, life: Life) -> date | None:
        def latest(table: str, column: str, **wanted: str) -> date | None:
            rows = [row for row in self._own[table, life.id] if wanted.items() <= row.items()]
            return max((_day(row[column]) for row in rows), default=None)

        today = _day(self._now)
        match type:
            case "INACTIVE":
                return _day(self._world.tables["clients"][life.id]["last_seen_at"])
            case "NO_WORKOUT":
                return latest("workout_logs", "completed_at")
            case "PLAN_EXPIRING":
                return latest("subscriptions", "ends_at", status="ACTIVE") or date.min
            case "TRAINING_PLAN_STALE" | "NUTRITION_PLAN_STALE":
                return latest("programs", "updated_at", type=type.removesuffix("_PLAN_STALE"))
            case "CALORIE_UNDER" | "CALORIE_OVER":
                return today - DAY
            case "AEROBIC_MISSED":
                return today - (today.isoweekday() % 7 + 7) * DAY
        return None

    def _calorie_mistakes(self, item: Row, life: Life) -> Iterator[str]:
        for kind in ("empty day", "repeated"):
            self.verdict.chances[kind].add(item["id"])
        days = {_day(meal["consumed_at"]).isoformat() for meal in self._own["meal_logs", life.id]}
        if item["evidence"]["day"] not in days:
            yield "empty day"
        last = self._last_raised.get((item["type"], life.id))
        if last and timedelta() < item["created_at"] - last < _COOLDOWN:
            yield "repeated"

    def _check_trainee(self, life: Life) -> None:
        """An inbox with nothing in it has no wrong item, so what it lacks is counted too."""
        row = self._world.tables["clients"].get(life.id)
        if not row or row["status"] != "ACTIVE" or row.get("deleted_at"):
            return
        silent_since = row["last_seen_at"]
        if life.fate == "joins":
            self.verdict.chances["joiner"].add(life.id)
        elif life.fate == "freezes" and self._now >= life.back_at:
            self.verdict.chances["returner"].add(life.id)
            silent_since = max(silent_since, life.back_at + self._between_sweeps)
        if self._now >= silent_since + _THRESHOLD:
            self.verdict.chances["missed"].add(lapse := (life.id, silent_since))
            if self._last_inactive.get(life.id, silent_since) <= silent_since:
                self.verdict.wrong["missed"][lapse] = f"{life.id}, since {silent_since:%F %R}"

    def _deleted_for(self, life: Life) -> timedelta:
        """Negative for a trainee who is still there."""
        return self._now - life.deleted_at if life.deleted_at else -DAY


def _day(moment: datetime) -> date:
    return moment.astimezone(ZoneInfo(ZONE)).date()
