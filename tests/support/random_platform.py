"""A small platform that changes at random. Times lie on a half-day grid, so boundaries are hit."""

import random
from datetime import timedelta
from decimal import Decimal

from spotter.coaching.library import Library
from testbed.row_by_row.rules import DEFAULTS
from tests.support.platform import NOW

STUDIOS = ("s1", "s2")
CLIENTS = ("c1", "c2", "c:3", "c4")
COACHES = ("owner", "coach", "other")
ZONES = (None, "Asia/Jerusalem", "America/Los_Angeles", "Pacific/Auckland", "UTC+3")


class RandomPlatform:
    def __init__(self, platform, seed):
        self.platform, self.random, self.now = platform, random.Random(seed), NOW
        platform.studio("s2", timezone="America/New_York")
        for studio in STUDIOS:
            for client in CLIENTS:
                platform.add("clients", client, studio_id=studio, created_at=self.past(60))
        self.change_data(100)

    def pick(self, *options):
        return self.random.choice(options)

    def past(self, half_days):
        return self.now - timedelta(hours=12 * self.random.randint(0, half_days))

    def move_clock(self):
        self.now += timedelta(hours=self.pick(0, 12, 12, 24, 72, 168))
        self.platform.set_clock(self.now)

    def change_data(self, count):
        changes = (
            self._change_client,
            self._change_client,
            self._add_row,
            self._add_row,
            self._change_row,
        )
        for _ in range(count):
            self.pick(*changes)(self.pick(*STUDIOS), self.pick(*CLIENTS))

    def automation(self, flows=False):
        type = self.pick("INACTIVE", *DEFAULTS)
        ordinals = self.random.sample(range(3), self.pick(0, 0, 1, 2))
        automation = {
            "studioId": self.pick(*STUDIOS),
            "type": type,
            "planIds": self.pick([], [], [], ["p1"]),
            "repeat": self.pick("episode", "episode", "once"),
            "tasks": [{"ordinal": ordinal, **self._rule(type)} for ordinal in ordinals],
            "thresholdByFrequency": self.pick({}, {"low": 9, "high": 2}),
            **self._rule(type),
        }
        if flows and self.pick(True, False):
            automation["flow"] = {"nodes": [self._node(f"n{n}") for n in range(self.pick(1, 3, 4))]}
        return automation

    def _rule(self, type):
        percent = type.startswith(("CALORIE", "AEROBIC"))
        least = 0.01 if Library.load(None).trigger(type).zero_matches_everyone else 0
        fields = {
            "enabled": self.pick(True, True, False),
            "thresholdValue": self.pick(10, 25, 50, 100)
            if percent
            else self.pick(least, 1, 3.5, 7, 30),
            "assigneeMode": self.pick("RESPONSIBLE", "SPECIFIC", "OWNER"),
            "assigneeCoachIds": self.random.sample(COACHES, self.pick(0, 1, 2)),
            "notify": True,
            "notifyBody": f"{{first name}} {self.random.random()}",
        }
        return {name: value for name, value in fields.items() if self.pick(True, False)}

    def _node(self, id):
        return {"id": id} | self.pick(
            {"type": "task", "assign": self.pick(None, "coach", "owner", ["other"])},
            {"type": "task"},
            {"type": "message", "body": "Hi"},
            {"type": "wait", "value": self.pick(0, 1)},
            {"type": "branch", "condition": "evidence.days > 5 || client.id == 'c1'", "else": None},
        )

    def _change_client(self, studio, client):
        column, value = self.pick(
            ("last_seen_at", self.past(3)),
            ("last_seen_at", self.pick(None, self.past(30))),
            ("status", self.pick("ACTIVE", "ACTIVE", "ACTIVE", "FROZEN")),
            ("deleted_at", self.pick(None, None, None, self.now)),
            ("coach_id", self.pick(None, *COACHES)),
            ("timezone", self.pick(*ZONES)),
            ("birth_date", (self.now + timedelta(self.pick(0, 1, 3))).date().replace(year=1992)),
        )
        self.platform.change("clients", client, studio, **{column: value})

    def _add_row(self, studio, client):
        kcal = [
            self.pick(Decimal(0), Decimal(1000), Decimal(2000), None)
            for _ in range(self.pick(1, 1, 7))
        ]
        cardio = {
            "cardio_minutes": self.pick(None, 20, 90),
            "cardio_per": self.pick("WEEK", "WORKOUT"),
            "workouts_per_week": self.pick(None, 1, 3, 6),
            "cardio_by_label": self.pick({}, {"A": 0}, {"A": 45}),
        }
        program = {"updated_at": self.past(70), "is_file": self.pick(False, False, False, True)}
        term = {"created_at": self.past(9), "starts_at": self.past(9) + timedelta(1)}
        table, columns = self.pick(
            ("programs", {**program, **cardio}),
            ("programs", {**program, "type": "NUTRITION", "daily_kcal": kcal}),
            (
                "workout_logs",
                {
                    "label": self.pick(None, "A"),
                    "completed_at": self.pick(None, self.past(26), self.past(26)),
                },
            ),
            (
                "meal_logs",
                {"calories": self.pick(None, 750, 1500, 2500), "consumed_at": self.past(4)},
            ),
            ("technique_videos", {"created_at": self.past(6)}),
            (
                "subscriptions",
                {
                    **term,
                    "plan_id": self.pick("p1", "p2"),
                    "ends_at": self.past(30) + timedelta(12),
                },
            ),
        )
        self.platform.add(table, studio_id=studio, client_id=client, **columns)

    def _change_row(self, studio, client):
        own = "WHERE studio_id = %(studio)s AND client_id = %(client)s"
        statement = self.pick(
            f"UPDATE spotter_source.technique_videos SET status = %(video)s {own}",
            f"UPDATE spotter_source.subscriptions SET status = %(status)s {own}",
            f"UPDATE spotter_source.programs SET status = %(status)s {own}",
            f"DELETE FROM spotter_source.client_coaches {own}",
            """INSERT INTO spotter_source.client_coaches
            VALUES (%(studio)s, %(client)s, %(coach)s, %(time)s) ON CONFLICT DO NOTHING""",
            """UPDATE spotter_source.coaches SET active = %(status)s = 'ACTIVE'
            WHERE studio_id = %(studio)s AND id = %(coach)s""",
        )
        values = {
            "studio": studio,
            "client": client,
            "coach": self.pick(*COACHES),
            "time": self.past(2),
        }
        values |= {
            "video": self.pick("PENDING", "REVIEWED"),
            "status": self.pick("ACTIVE", "ACTIVE", "ENDED"),
        }
        self.platform.conn.execute(statement, values)
