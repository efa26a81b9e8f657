"""What one simulated trainee does, written out in advance as changes to the source tables.

Nobody reacts to Spotter, so a seed gives the same lives whatever the rules are.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import Any, Literal

from spotter.app.demo.names import FIRST_NAMES, SURNAMES

DAY = timedelta(1)
Row = dict[str, Any]
Fate = Literal["stays", "joins", "freezes", "holidays", "drifts", "leaves", "deleted", "erased"]

# The cardio rule reads the last complete week, which can have begun 14 days ago.
_EARLIER_LOGS = 15


@dataclass(frozen=True)
class Change:
    at: datetime
    table: str
    id: str
    columns: Row | None
    """Those that are set or changed. None removes the row."""


class Life:
    def __init__(
        self, number: int, fate: Fate, coach_id: str, *, seed: int, start: datetime, days: int
    ) -> None:
        self.id, self.fate, self.changes = f"c{number}", fate, list[Change]()
        self._dice, self._serial = Random(f"{seed} {number}"), count(1)
        self._start, self._end = start, start + days * DAY
        turn = start + self._days(0.1 * days, 0.8 * days)
        self.signed_up = turn if fate == "joins" else start - self._days(40, 700)
        self.first_program = self.signed_up + self._days(2, 10)
        self.absent_from, self.back_at = self._absence(turn)
        self.deleted_at = turn + self._days(1, 3) if fate in ("deleted", "erased") else None
        self._weekly, self._kcal = self._dice.randint(2, 5), self._dice.randrange(1500, 2700, 100)
        self._diets = self._chance(0.5)
        # The share of days on which they log their meals. Many with a diet never do.
        self._logging = self._dice.choice((0, 0, 0.5, 0.9, 0.9)) if self._diets else 0

        self._sign_up(number, coach_id)
        self._subscribe()
        self._get_programs()
        for day in range(-_EARLIER_LOGS, days):
            self._spend(start + day * DAY)
        self._meet_fate()

    def _absence(self, turn: datetime) -> tuple[datetime, datetime]:
        if self.fate in ("stays", "joins"):
            return self._end, self._end
        if self.fate == "freezes":  # The freeze may have begun before the simulation does.
            return turn - self._days(10, 30), turn
        if self.fate == "holidays":
            return turn - self._days(5, 16), turn
        return turn - self._days(0, 12), self._end

    def _sign_up(self, number: int, coach_id: str) -> None:
        first_names, surnames = FIRST_NAMES["en"], SURNAMES["en"]
        self._update(
            self.signed_up,
            first_name=first_names[number % len(first_names)],
            last_name=surnames[number % len(surnames)],
            status="ACTIVE",
            coach_id=coach_id,
            birth_date=(self._start - self._days(18 * 365, 65 * 365)).date(),
            created_at=self.signed_up,
            last_seen_at=self.signed_up,
        )
        # Stands for all that they did before the logs begin.
        if (
            earlier := min(self._start - _EARLIER_LOGS * DAY, self.absent_from)
        ) > self.first_program:
            self._log(earlier, "workout_logs", completed_at=earlier)

    def _subscribe(self) -> None:
        term, plan = self._dice.choice(((30 * DAY, "monthly"), (90 * DAY, "quarterly")))
        starts = bought = max(self.signed_up, self._start - term * self._dice.random())
        while bought < (self._end if self.back_at < self._end else self.absent_from):
            ends = starts + term
            row = {"plan_id": plan, "starts_at": starts, "ends_at": ends, "created_at": bought}
            id = self._add(bought, "subscriptions", status="ACTIVE", **row)
            if self._chance(0.2):  # The studio gives them a few days more.
                self._change(ends - self._days(3, 5), "subscriptions", id, ends_at=ends + 3 * DAY)
                ends += 3 * DAY
            self._change(ends, "subscriptions", id, status="ENDED")
            starts, bought = ends, ends - self._days(0, 10)

    def _get_programs(self) -> None:
        cardio = {"cardio_minutes": 90, "cardio_per": "WEEK"} if self._chance(0.3) else {}
        programs: list[Row] = [{"type": "TRAINING", "workouts_per_week": self._weekly, **cardio}]
        if self._diets:
            programs.append({"type": "NUTRITION", "daily_kcal": [self._kcal]})
        for program in programs:
            at = max(self.first_program, self._start - self._days(0, 30))
            id = self._add(at, "programs", status="ACTIVE", is_file=False, updated_at=at, **program)
            while (at := at + self._days(18, 36)) < self._end:
                self._change(at, "programs", id, updated_at=at)

    def _spend(self, morning: datetime) -> None:
        visit = morning + self._days(0, 1)
        if not self._is_around(visit):
            return
        if self._chance(0.6):
            self._update(visit, last_seen_at=visit)
        if visit > self.first_program + 2 * DAY and self._chance(0.9 * self._weekly / 7):
            self._log(visit, "workout_logs", completed_at=visit)
            if self._chance(0.02):
                self._send_video(visit)
        if visit > self._start and self._chance(0.02):
            answers = {"week": self._dice.randint(3, 5)}
            form = {"form_template_id": "check-in", "answers": answers, "submitted_at": visit}
            self._log(visit, "form_responses", **form)
        if self._chance(self._logging):
            for at in self._mealtimes(morning):
                calories = round(self._kcal / 3 * self._dice.uniform(0.65, 1.35))
                self._log(at, "meal_logs", calories=calories, consumed_at=at)

    def _mealtimes(self, morning: datetime) -> Iterator[datetime]:
        for hour in (8, 13, 19):
            at = morning.replace(hour=hour)
            if at > self.first_program and self._is_around(at):
                yield at

    def _send_video(self, at: datetime) -> None:
        video = {"url": f"https://videos.example/{self.id}", "exercise_name": "Squat"}
        id = self._add(at, "technique_videos", status="PENDING", created_at=at, **video)
        if self._chance(0.1):  # It was filed under the wrong trainee.
            self._change(at + DAY, "technique_videos", id, client_id="c1")
        self._change(at + self._days(1, 6), "technique_videos", id, status="REVIEWED")

    def _meet_fate(self) -> None:
        if self.fate == "freezes":
            self._update(self.absent_from, status="FROZEN")
            self._update(self.back_at, status="ACTIVE")
        elif self.fate == "leaves":
            self._update(self.absent_from + 12 * DAY, status="CHURNED")
        elif self.deleted_at:
            # Their last word is a check-in, whose item nothing but a coach would close.
            at = self.deleted_at - DAY
            form = {"form_template_id": "check-in", "answers": {"week": 3}, "submitted_at": at}
            self._log(at, "form_responses", **form)
            columns = {"deleted_at": self.deleted_at} if self.fate == "deleted" else None
            self.changes.append(Change(self.deleted_at, "clients", self.id, columns))

    def _is_around(self, at: datetime) -> bool:
        # Someone whose freeze has ended takes a day or two to show up.
        back = self.back_at + (1.5 * DAY if self.fate == "freezes" else timedelta())
        return at > self.signed_up and not self.absent_from <= at < back

    def _log(self, at: datetime, table: str, **columns: Any) -> None:
        self._add(at, table, **columns)
        self._update(at, last_seen_at=at)

    def _add(self, at: datetime, table: str, **columns: Any) -> str:
        id = f"{self.id}-{next(self._serial)}"
        self._change(at, table, id, client_id=self.id, **columns)
        return id

    def _update(self, at: datetime, **columns: Any) -> None:
        self._change(at, "clients", self.id, **columns)

    def _change(self, at: datetime, table: str, id: str, **columns: Any) -> None:
        self.changes.append(Change(at, table, id, columns))

    def _days(self, least: float, most: float) -> timedelta:
        return timedelta(minutes=round(self._dice.uniform(least, most) * 24 * 60))

    def _chance(self, probability: float) -> bool:
        return self._dice.random() < probability
