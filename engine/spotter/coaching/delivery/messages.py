"""Claiming messages: choose whose turn it is, put them through the last check, take what passes."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import psycopg

from spotter.coaching.delivery.outbox import StudioOutbox, planning
from spotter.coaching.delivery.rota import Rota
from spotter.coaching.delivery.senders import Message
from spotter.coaching.held_up import HeldUp
from spotter.coaching.limits import as_setting, change_settings
from spotter.coaching.messages.last_check import last_check
from spotter.coaching.narrowing import Errors
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection
from spotter.environment import statement_timeout
from spotter.runtime.sending.route import Claimer, Contended, Parcel, Wish

log = logging.getLogger("spotter.messages")

_QUERIES = "coaching/delivery/messages#"
# A studio whose last check takes longer than this is checked apart from the rest for a while.
QUICK_CHECK = 1.0
_SECONDS_SET_ASIDE = 600
_SECONDS_BEFORE_TRYING_A_LOCK_AGAIN = 1
_SECONDS_BETWEEN_REMINDERS = 3600
# While the check keeps many back, a claim looks at up to this many more than it has room for.
_MOST_EXTRA = 500


class _Due(NamedTuple):
    type: str
    studio_id: str
    ids: list[int]


@dataclass
class _Lane:
    """What one claimer remembers between claims."""

    patient: bool
    replies: Rota
    others: Rota
    extra: int = 0


@dataclass
class _Impatience(HeldUp):
    """A check that is merely slow is not put off: its studio goes to the patient claimer."""

    slow: set[str] = field(default_factory=set)

    def sort_out(self, type: str, errors: Errors) -> Iterator[tuple[str, str]]:
        cancelled = psycopg.errors.QueryCanceled
        self.slow |= {studio for studio, error in errors.items() if isinstance(error, cancelled)}
        return super().sort_out(type, {k: v for k, v in errors.items() if k not in self.slow})


class _ForAWhile:
    """A set that forgets. Both claimers' threads use it."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._until: dict[str, float] = {}

    def add(self, names: Iterable[str]) -> None:
        self._until |= dict.fromkeys(names, monotonic() + self._seconds)

    def current(self) -> list[str]:
        return [name for name, until in self._until.copy().items() if until > monotonic()]


class MessageOutbox(StudioOutbox):
    route = "messages"

    def __init__(self) -> None:
        self._slow_studios = _ForAWhile(_SECONDS_SET_ASIDE)
        self._locked_types = _ForAWhile(_SECONDS_BEFORE_TRYING_A_LOCK_AGAIN)
        self._remind_at = 0.0

    @property
    def claimers(self) -> list[Claimer]:
        def lane(patient: bool, **limits: Any) -> _Lane:
            replies, others = (
                Rota(f"{_QUERIES}studios_with_{line}", _QUERIES + line, **limits)
                for line in ("replies", "others")
            )
            return _Lane(patient, replies, others)

        lanes = lane(patient=False), lane(patient=True, most_studios=1)
        return [partial(self._claim_next, each) for each in lanes]

    def remind_of_the_sender(self, conn: Connection, now: datetime | None) -> None:
        if monotonic() >= self._remind_at and self.any_due(conn, now):
            self._remind_at = monotonic() + _SECONDS_BETWEEN_REMINDERS
            log.warning(
                "messages are waiting, but there is no sender: set SPOTTER_PUSH_URL or --sender "
                "(`--sender print` shows them)"
            )

    def _claim_next(self, lane: _Lane, conn: Connection, wish: Wish) -> list[Parcel] | None:
        set_aside = self._slow_studios.current()
        if (lane.patient and not set_aside) or not self.any_due(conn, wish.now):
            return None
        with self._claiming(conn, wish) as tx:
            values = {
                "set_aside": set_aside,
                "patient": lane.patient,
                "skipped_types": [*self._locked_types.current(), *tx.library.disabled],
                "priorities": json.dumps({k: v.priority for k, v in tx.library.triggers.items()}),
            }
            room = wish.room + lane.extra
            replies = lane.replies.take(tx, room, wish.held, **values)
            room -= len(replies)
            others = lane.others.take(tx, room, wish.held, **values) if room else []
            # Several places in line may be one trainee's.
            if not (
                chosen := [*{(row.studio_id, row.place): row for row in replies + others}.values()]
            ):
                if lane.replies.contended or lane.others.contended:
                    raise Contended
                return None
            cleared = {(row.studio_id, row.place): row for row in self._check(tx, lane, chosen)}
            lane.extra = min(2 * (len(chosen) - len(cleared)), _MOST_EXTRA)
            urgent = {(row.studio_id, row.place) for row in replies}
            passed = [
                (row, _message(row), (each.studio_id, each.place) in urgent)
                for each in chosen
                if (row := cleared.get((each.studio_id, each.place)))
            ]
            return self._claim(tx, wish, passed[: wish.room])

    def _check(self, tx: Transaction, lane: _Lane, chosen: Sequence[Any]) -> list[Any]:
        places = defaultdict(list)
        for row in chosen:
            places[row.type, row.studio_id].append(row.place)
        usual = statement_timeout()
        held_up = HeldUp() if lane.patient else _Impatience()
        _set(tx, usual if lane.patient else min(QUICK_CHECK, usual), by_index=False)
        due = [_Due(type, studio_id, ids) for (type, studio_id), ids in sorted(places.items())]
        cleared, tallies = last_check(tx, due, held_up)
        _set(tx, usual, by_index=True)

        slow = held_up.slow if isinstance(held_up, _Impatience) else set()
        self._slow_studios.add(slow)
        self._locked_types.add(held_up.types)
        for studio in slow:
            log.warning("the messages of studio %s are slow to check, and go by themselves", studio)
        failures = [
            each
            for each in tallies.failures
            if each.type not in held_up.types and each.studio_id not in slow
        ]
        for line in Tallies(failures=failures).causes():
            log.error("work is postponed: %s", line)
        return cleared


def _set(tx: Transaction, timeout: float, by_index: bool) -> None:
    change_settings(tx.conn, {"statement_timeout": as_setting(timeout), **planning(by_index)})


def _message(row: Any) -> Message:
    return Message(row.id, row.studio_id, row.client_id, row.body, row.trigger_type)
