"""A small platform that changes at random. Times lie on a half-day grid, so boundaries are hit."""

import random
from datetime import timedelta
from decimal import Decimal
from itertools import product

from psycopg.types.json import Jsonb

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
        self.removed = {}
        platform.studio("s2", timezone="America/New_York")
        for studio in STUDIOS:
            for client in CLIENTS:
                self._sign_up(studio, client)
        self.change_data(100)

    def pick(self, *options):
        return self.random.choice(options)

    def past(self, half_days):
        return self.now - timedelta(hours=12 * self.random.randint(0, half_days))

    def move_clock(self):
        self.now += timedelta(hours=self.pick(0, 12, 12, 24, 48, 72, 168))
        self.platform.set_clock(self.now)

    def change_data(self, count):
        changes = (
            self._change_client,
            self._change_client,
            self._add_row,
            self._add_row,
            self._change_row,
            self.pick(self._change_row, self._round_last_visit),
        )
        for _ in range(count):
            self.pick(*changes)(self.pick(*STUDIOS), self.pick(*CLIENTS))

    def keep_habits(self):
        """Some visit, eat and train, so that lapses end and begin again."""
        for studio, client in product(STUDIOS, CLIENTS):
            own = {"studio_id": studio, "client_id": client}
            if self.pick(True, True, False):
                self.platform.add(
                    "meal_logs", **own, calories=self.pick(300, 4000), consumed_at=self.past(2)
                )
            if self.pick(True, False, False, False):
                self.platform.change("clients", client, studio, last_seen_at=self.past(4))
            if client != CLIENTS[0] and self.pick(True, *[False] * 5):
                self.platform.add("workout_logs", **own, completed_at=self.past(3))

    def change_standing(self):
        """Freezes, mutes and deletions of every kind, and what undoes each."""
        changes = (self._freeze, self._freeze, self._mute, self._mute, self._delete, self._remove)
        for change in self.random.sample(changes, 3):
            change(self.pick(*STUDIOS), self.pick(*CLIENTS))
        for row in [row for row in self.removed if self.pick(True, False, False)]:
            table = f"spotter_source.{row[0]}"
            self.platform.conn.execute(
                f"INSERT INTO {table} SELECT * FROM jsonb_populate_record(NULL::{table}, %s)",
                [Jsonb(self.removed.pop(row))],
            )
        for table, change, wrong in (
            ("clients", "status = 'ACTIVE'", "status <> 'ACTIVE'"),
            ("clients", "deleted_at = NULL", "deleted_at IS NOT NULL"),
            ("studios", "deleted_at = NULL", "deleted_at IS NOT NULL"),
        ):
            if self.pick(True, False):
                self.platform.conn.execute(
                    f"UPDATE spotter_source.{table} SET {change} WHERE {wrong}"
                )

    def is_live(self, studio, client=None):
        query = """SELECT FROM spotter_source.studios AS s
            JOIN spotter_source.clients AS c ON c.studio_id = s.id
            WHERE s.id = %(studio)s AND s.deleted_at IS NULL
                AND (%(client)s::text IS NULL OR c.id = %(client)s AND c.deleted_at IS NULL)"""
        return self.platform.conn.execute(query, {"studio": studio, "client": client}).rowcount > 0

    def automation(self, flows=False, type=None, studio=None):
        type = type or self.pick("INACTIVE", *DEFAULTS)
        ordinals = self.random.sample(range(3), self.pick(0, 0, 1, 2))
        automation = {
            "studioId": studio or self.pick(*STUDIOS),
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
        percent = type.startswith(("CALORIE", "AEROBIC", "TRAINING_DROPPED"))
        least = 0.01 if Library.load(None).trigger(type).zero_matches_everyone else 0
        fields = {
            "enabled": self.pick(True, True, False),
            "thresholdValue": self.pick(10, 25, 50, 100)
            if percent
            else self.pick(least, 1, 3.5, 7, 30),
            "assigneeMode": self.pick("RESPONSIBLE", "SPECIFIC", "OWNER"),
            "assigneeCoachIds": self.random.sample(COACHES, self.pick(0, 1, 2)),
            "cooldownDays": self.pick(0, 1, 3, 10),
            "countEmptyDays": self.pick(True, True, False),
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

    def _sign_up(self, studio, client):
        """Some have trained for months, and so have a rate of their own."""
        veteran = client in CLIENTS[2:]
        since = self.past(60) - timedelta(65 * veteran)
        self.platform.add("clients", client, studio_id=studio, created_at=since)
        for _ in range(veteran * self.pick(8, 12, 20)):
            at = self.past(110) - timedelta(5)
            self.platform.add("workout_logs", studio_id=studio, client_id=client, completed_at=at)

    def _freeze(self, studio, client):
        self.platform.change("clients", client, studio, status=self.pick("FROZEN", "CHURNED"))

    def _mute(self, studio, client):
        spotter, conn = self.platform.spotter, self.platform.conn
        if not self.is_live(studio, client):
            return
        if self.pick(True, False, False):
            spotter.unmute_client(conn, studio, client)
            return
        spotter.mute_client(
            conn,
            studio,
            client,
            until=self.pick(None, *(self.now + timedelta(days) for days in (0.5, 1, 1, 3, 3))),
            types=self.pick(None, ["INACTIVE"], self.random.sample(list(DEFAULTS), 5)),
            messages_only=self.pick(True, False, False),
        )

    def _delete(self, studio, client):
        table, id = self.pick(("studios", studio), *[("clients", client)] * 3)
        self.platform.change(table, id, studio, deleted_at=self.now)

    def _remove(self, studio, client):
        table, where, key = self.pick(
            ("studios", "id = %s", [studio]),
            *[("clients", "studio_id = %s AND id = %s", [studio, client])] * 3,
        )
        query = f"DELETE FROM spotter_source.{table} AS gone WHERE {where} RETURNING to_jsonb(gone)"
        for (row,) in self.platform.conn.execute(query, key):
            self.removed[table, *key] = row

    def _round_last_visit(self, studio, client):
        self.platform.conn.execute(
            """UPDATE spotter_source.clients SET last_seen_at = last_seen_at + %s
            WHERE studio_id = %s AND id = %s""",
            [timedelta(seconds=self.pick(-0.5, 0.5, 1, 1.5)), studio, client],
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
            f"UPDATE spotter_source.technique_videos SET client_id = %(other)s {own}",
            f"UPDATE spotter_source.subscriptions SET ends_at = ends_at + %(shift)s {own}",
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
            "other": self.pick(*CLIENTS),
            "shift": timedelta(self.pick(-3, 3)),
        }
        values |= {
            "video": self.pick("PENDING", "REVIEWED"),
            "status": self.pick("ACTIVE", "ACTIVE", "ENDED"),
        }
        self.platform.conn.execute(statement, values)
