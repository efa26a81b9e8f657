"""Random settings, clock moves and failures, with two workers. MESSAGE_SEEDS=50 tries more."""

import itertools
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from testbed import message_rules as rules

STUDIOS = {"s1": "Asia/Jerusalem", "s2": "America/New_York", "s3": "Pacific/Auckland"}
SWEPT = ("TECHNIQUE_VIDEO", "INACTIVE", "TRAINING_PLAN_STALE")
EVENTS = {"FORM_FILLED": "form_responses", "FORM_SENT": "form_assignments"}
START = datetime(2026, 10, 21, 9, tzinfo=UTC)  # Two of the zones are about to change their clocks.
REPLY_TIME = timedelta(minutes=5)
MOVES = [timedelta(seconds=6), REPLY_TIME * 2, *(timedelta(hours=n) for n in (2, 5, 9, 14, 26, 51))]


class World:
    """Does things to a platform, and remembers them for the rules."""

    def __init__(self, platform, seed):
        self.platform, self.spotter, self.conn = platform, platform.spotter, platform.conn
        self.dice, self.now = random.Random(seed), START
        self.policies, self.mutes, self.zones, self.tries = {}, {}, {}, []
        self.serial = itertools.count()
        platform.set_clock(START)
        for studio, zone in STUDIOS.items():
            if studio != "s1":
                platform.studio(studio, timezone=zone)
            platform.add("form_templates", "f1", studio_id=studio)
            for client in (f"c{n}" for n in range(6)):
                own_zone = self.pick(None, None, "Asia/Kolkata")
                self.zones[studio, client] = ZoneInfo(own_zone or zone)
                platform.add("clients", client, studio_id=studio, timezone=own_zone)
                platform.add("programs", client, studio_id=studio, client_id=client)
            self.save_policy(studio)
            for type in (*SWEPT, *EVENTS):
                self.save_automation(studio, type)

    def pick(self, *choices):
        return self.dice.choice(choices)

    def save_policy(self, studio):
        start = self.dice.randrange(24)
        hours = {"from": f"{start:02}:30", "until": f"{(start + self.pick(3, 10)) % 24:02}:00"}
        tomorrow = (self.now + timedelta(1)).date().isoformat()
        fields = {
            "quietHours": self.pick(hours, hours, None),
            "quietDays": self.pick([], [self.pick(*rules.WEEKDAYS)], [tomorrow]),
            "maxPerDay": self.pick(1, 1, 3, None),
            "maxPerWeek": self.pick(2, 4, None, None),
        }
        self.policies[studio] = policy = dict(self.dice.sample(list(fields.items()), 3))
        named = {"studioId": studio} if studio else {}
        self.spotter.save_message_policy(self.conn, policy | named)

    def save_automation(self, studio, type):
        """Each text begins with its type and its number in its episode."""
        version = next(self.serial)
        settings = {"notify": True, "notifyBody": f"{type} 0 {version}"}
        if count := self.pick(0, 2, 3):
            nodes = [
                {"id": f"m{n}", "type": "message", "body": f"{type} {n} {version}"}
                for n in range(count)
            ]
            wait = [{"id": "wait", "type": "wait", "value": 4, "unit": "hours"}]
            settings = {"flow": {"nodes": nodes[:2] + wait * (count - 2) + nodes[2:]}}
        if type in SWEPT:
            settings["messageOldLapses"] = self.pick(True, True, False)
        self.platform.configure(type, studio, **settings)

    def act(self):
        studio, client = trainee = self.pick(*self.zones)
        own = {"studio_id": studio, "client_id": client}
        match self.pick(
            *["video"] * 4, "event", "event", "event", "lapse", "lapse", "save", "mute"
        ):
            case "video":
                self.platform.add("technique_videos", created_at=self.now, **own)
            case "event":
                type, id = self.pick(*EVENTS), f"e{next(self.serial)}"
                self.platform.add(EVENTS[type], id, **own)
                getattr(self.spotter, type.lower())(self.conn, studio, id)
            case "lapse":
                seen, updated = (self.now - timedelta(self.pick(0, days)) for days in (7, 60))
                self.platform.change("clients", client, studio, last_seen_at=seen)
                self.platform.change("programs", client, studio, updated_at=updated)
            case "save":
                self.save_automation(studio, self.pick(*SWEPT, *EVENTS))
            case "mute":
                self.mute(trainee)

    def mute(self, trainee):
        until, opt_out = self.now + timedelta(hours=self.pick(3, 30)), self.pick(True, False)
        types = self.pick(None, [self.pick(*SWEPT)])
        self.spotter.mute_client(self.conn, *trainee, until, types, opt_out)
        kind = trainee, str(types), opt_out  # A mute replaces one of its kind.
        self.mutes[kind] = trainee, until, types or [*SWEPT, *(EVENTS if opt_out else ())]

    def move_clock(self, by):
        self.now += by
        self.platform.set_clock(self.now)

    def deliver(self, failing):
        calls, salt = [], self.dice.random()

        def send(message):
            began, luck = next(self.serial), random.Random(f"{salt} {message.id}")
            time.sleep(luck.random() / 200)
            calls.append((message, began, next(self.serial), worked := luck.random() >= failing))
            if not worked:
                raise ConnectionError

        def work(_):
            self.spotter.drain(self.platform.dsn, now=self.now, sender=send, send_concurrency=4)

        with ThreadPoolExecutor(2) as workers:
            list(workers.map(work, range(2)))
        rows = {str(row["id"]): row for row in self.platform.messages()}
        self.tries += [self._try(rows[call[0].id], *call) for call in calls]

    def _try(self, row, message, began, ended, delivered):
        trainee, type = (message.studio_id, message.client_id), message.trigger_type
        [(entity, episode)] = self.conn.execute(
            "SELECT entity, episode FROM spotter_private.outbox WHERE id = %s", [message.id]
        )
        step = int(message.body.split()[1])
        return rules.Try(
            id=message.id,
            trainee=trainee,
            body=message.body,
            written=row["place"],
            episode=(type, entity, episode),
            first=step == 0,
            swept=type in SWEPT,
            reply=type == "FORM_FILLED" and step < 2 and self.now - row["created_at"] <= REPLY_TIME,
            muted=any(
                who == trainee and self.now < until and type in types
                for who, until, types in self.mutes.values()
            ),
            local=self.now.astimezone(self.zones[trainee]),
            policy=rules.DEFAULT_POLICY | self.policies.get(None, {}) | self.policies[trainee[0]],
            began=began,
            ended=ended,
            delivered=delivered,
        )


@pytest.mark.parametrize("seed", range(int(os.environ.get("MESSAGE_SEEDS", "1"))))
def test_no_message_breaks_a_rule_and_each_is_sent_or_dropped_with_a_reason(platform, seed):
    world = World(platform, seed)
    for move in world.dice.sample(MOVES, len(MOVES)):
        for _ in range(35):
            world.act()
        platform.sweep(world.now)
        world.mute(world.pick(*world.zones))
        world.deliver(failing=world.pick(0, 0.3, 0.6))
        world.move_clock(move)
        world.save_policy(world.pick(None, *STUDIOS))
    while platform.rows("""SELECT FROM spotter.messages WHERE status = 'pending'
            UNION SELECT FROM spotter.flow_runs WHERE status = 'running'"""):
        assert world.now < START + timedelta(15)
        world.deliver(failing=0)
        world.move_clock(timedelta(hours=17))

    for rule in (rules.caps, rules.repeated_texts, rules.quiet_times, rules.mutes, rules.order):
        assert not (breach := next(rule(world.tries), None)), breach
    messages = platform.messages()
    delivered = Counter(each.id for each in world.tries if each.delivered)
    assert delivered == {str(each["id"]): 1 for each in messages if each["status"] == "sent"}
    unsent = [each for each in messages if each["status"] != "sent"]
    assert [each for each in unsent if each["status"] != "dropped" or not each["note"]] == []
    assert len(delivered) > 50 and len(unsent) > 10
