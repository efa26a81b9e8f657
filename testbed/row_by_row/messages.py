"""What a trainee is sent, where there is no quiet time or surge and delivery is immediate."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from testbed.row_by_row.matching import Match
from testbed.row_by_row.rules import DEFAULTS, Rule, zone_of

_NEWS_FOR = timedelta(hours=48)
_PER_DAY, _PER_WEEK = 2, 5
_UNCAPPED = ("MILESTONE", "NEW_CLIENT_IN_PLAN")
_FROM_THE_ANCHOR = ("PLAN_EXPIRED", "NEW_CLIENT_IN_PLAN")
_AFTER_THE_SPAN = ("INACTIVE", "TRAINING_PLAN_STALE", "NUTRITION_PLAN_STALE", "TECHNIQUE_VIDEO")


class Message(NamedTuple):
    studio_id: str
    client_id: str
    body: str
    type: str
    at: datetime


class Outbox:
    def __init__(self, db: Any) -> None:
        self._db = db
        self._written: list[tuple[Rule, Match, str]] = []
        self._had: dict[tuple[str, str], list[Message]] = defaultdict(list)

    @property
    def sent(self) -> list[Message]:
        return [message for own in self._had.values() for message in own]

    def write(self, rule: Rule, match: Match, body: str, cooled_at: datetime | None) -> None:
        opened = [
            self._joined_lately(rule, match),
            _crossed_at(rule, match),
            rule.resumed_at(match.client.id),
            cooled_at,
        ]
        if (
            rule.settings.get("messageOldLapses")
            or rule.now - max(filter(None, opened)) <= _NEWS_FOR
        ):
            self._written.append(
                (rule, match, body.replace("{first name}", match.client.first_name))
            )

    def deliver(self) -> None:
        def turn(written: tuple[Rule, Match, str]) -> tuple[int, int, str]:
            rule, match, _ = written
            return DEFAULTS[rule.type][2], list(DEFAULTS).index(rule.type), match.entity

        for rule, match, body in sorted(self._written, key=turn):
            if self._may_have(rule, match.client, body):
                key = rule.studio.id, match.client.id
                self._had[key].append(Message(*key, body, rule.type, rule.now))
        self._written = []

    def _joined_lately(self, rule: Rule, match: Match) -> datetime | None:
        """Now, if they held none of the listed plans when news would have become old."""
        plans, then = rule.settings.get("planIds"), rule.now - _NEWS_FOR
        if not plans or rule.type in (*_FROM_THE_ANCHOR, "TECHNIQUE_VIDEO"):
            return None
        held = self._db.execute(
            """SELECT starts_at, ends_at FROM spotter_source.subscriptions
            WHERE studio_id = %s AND client_id = %s AND plan_id = ANY(%s)""",
            [rule.studio.id, match.client.id, plans],
        )
        return None if any(s.starts_at < then <= (s.ends_at or then) for s in held) else rule.now

    def _may_have(self, rule: Rule, client: Any, body: str) -> bool:
        def day(moment: datetime) -> date:
            return moment.astimezone(zone_of(client.timezone, rule.studio.timezone)).date()

        (status,) = self._db.execute(
            "SELECT status FROM spotter_source.clients WHERE studio_id = %s AND id = %s",
            [rule.studio.id, client.id],
        ).fetchone()
        if status != "ACTIVE" or not rule.standing.takes_messages(client.id, rule.type):
            return False
        had = [((day(rule.now) - day(m.at)).days, m) for m in self._had[rule.studio.id, client.id]]
        if any(age == 0 and message.body == body for age, message in had):
            return False
        ages = [age for age, message in had if age < 7 and message.type not in _UNCAPPED]
        return rule.type in _UNCAPPED or (ages.count(0) < _PER_DAY and len(ages) < _PER_WEEK)


def _crossed_at(rule: Rule, match: Match) -> datetime:
    if rule.type in _FROM_THE_ANCHOR:
        return match.anchor
    return match.anchor + rule.span if rule.type in _AFTER_THE_SPAN else match.due_at or rule.now
