"""What a trainee must never get, judged in plain Python from what a sender saw.

It shares nothing with the engine's SQL. Each function yields a line for each breach.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DEFAULT_POLICY = {
    "quietHours": {"from": "21:00", "until": "08:00"},
    "quietDays": [],
    "maxPerDay": 2,
    "maxPerWeek": 5,
}


@dataclass
class Try:
    """One call of the sender. `began` and `ended` come from one counter for all workers."""

    id: str
    trainee: tuple[str, str]
    body: str
    written: int
    """Its place among all messages, in the order in which they were written."""
    episode: object
    """The same for the messages of one run of a flow."""
    first: bool
    """Whether it is its episode's first message."""
    swept: bool
    reply: bool
    muted: bool
    local: datetime
    policy: dict[str, Any]
    began: int
    ended: int
    delivered: bool


def quiet_times(tries: Sequence[Try]) -> Iterator[str]:
    for each in tries:
        day, clock = each.local.date(), each.local.time()
        quiet = bool({WEEKDAYS[day.weekday()], day.isoformat()} & set(each.policy["quietDays"]))
        if hours := each.policy["quietHours"]:
            start, end = (time.fromisoformat(hours[name]) for name in ("from", "until"))
            quiet |= start <= clock < end if start <= end else not end <= clock < start
        if quiet and not each.reply:
            yield f"sent in a quiet time: {each}"


def mutes(tries: Sequence[Try]) -> Iterator[str]:
    return (f"sent to a muted trainee: {each}" for each in tries if each.muted)


def caps(tries: Sequence[Try]) -> Iterator[str]:
    for own in _by_trainee([each for each in tries if each.swept and each.delivered]):
        for count, each in enumerate(own):
            ages = [(each.local.date() - earlier.local.date()).days for earlier in own[:count]]
            for cap, days in (("maxPerDay", 1), ("maxPerWeek", 7)):
                most = each.policy[cap]
                if each.first and most is not None and sum(age < days for age in ages) >= most:
                    yield f"sent over {cap}: {each}"


def repeated_texts(tries: Sequence[Try]) -> Iterator[str]:
    for own in _by_trainee([each for each in tries if each.swept and each.delivered]):
        texts = [(each.local.date(), each.body) for each in own]
        for count, each in enumerate(own):
            if texts[count] in texts[:count]:
                yield f"the same text twice in a day: {each}"


def order(tries: Sequence[Try]) -> Iterator[str]:
    for own in _by_trainee(tries):
        first_try = {each.id: each for each in reversed(own)}
        last_try = {each.id: each for each in own}
        for each in own:
            for id, earlier in first_try.items():
                unfinished = earlier.written < each.written and each.began < last_try[id].ended
                under_way = earlier.began < each.began and not each.reply
                if unfinished and (under_way or earlier.episode == each.episode):
                    yield f"{each} overtook {earlier}"


def _by_trainee(tries: Sequence[Try]) -> list[list[Try]]:
    groups = defaultdict(list)
    for each in sorted(tries, key=lambda each: each.began):
        groups[each.trainee].append(each)
    return list(groups.values())
