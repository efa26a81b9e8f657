"""A studio's policy, or the platform's: its quiet time and its caps."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from time import strftime, strptime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from spotter.coaching.fields import Document, Id
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.studios import find_studios
from spotter.coaching.transaction import Database, Transaction
from spotter.documents import require_storable
from spotter.errors import NotFound, Problem, Steps
from spotter.field_types import whole
from spotter.validation import SHOWN_PROBLEMS, problems_in, refuse_to_save

Policy = dict[str, Any]

_PLATFORM = ""
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TIME_FORMATS = ("%H:%M", "%H:%M:00", "%I:%M%p", "%I:%M:00%p", "%I%p")


def _time_of_day(written: Any) -> str:
    text = re.sub(r"^24:00(:00)?$", "00:00", "".join(str(written).split()))
    for format in _TIME_FORMATS:
        with suppress(ValueError):
            return strftime("%H:%M", strptime(text, format))
    raise ValueError('must be a time of day, such as "21:00"')


def _day(written: Any) -> str:
    text = str(written).strip().lower()
    for weekday in _WEEKDAYS:
        if text in (weekday, weekday[:3]):
            return weekday
    with suppress(ValueError):
        return date(*strptime(text, "%Y-%m-%d")[:3]).isoformat()
    raise ValueError('must be a day of the week, or a date such as "2027-10-11"')


def _some_day_is_left(days: list[str]) -> list[str]:
    if set(_WEEKDAYS) <= set(days):
        raise ValueError("must leave a day of the week on which messages may be sent")
    return list(dict.fromkeys(days))


_Time = Annotated[str, BeforeValidator(_time_of_day)]
_Days = Annotated[
    list[Annotated[str, BeforeValidator(_day)]],
    Field(max_length=1000),
    AfterValidator(_some_day_is_left),
]
_Cap = Annotated[int, Field(ge=0, le=10_000), whole]


class QuietHours(Document):
    starts: _Time = Field(alias="from")
    until: _Time


class MessagePolicy(Document):
    """A field that is left out is the platform's. Null means no quiet time, or no cap."""

    studio_id: Id | None = None
    quiet_hours: QuietHours | None = None
    quiet_days: _Days | None = None
    max_per_day: _Cap | None = None
    max_per_week: _Cap | None = None

    def settings(self) -> Policy:
        written = self.model_dump(by_alias=True, exclude_unset=True, exclude={"studio_id"})
        return written | ({"quietDays": []} if written.get("quietDays", []) is None else {})


def save_policies(db: Database, document: Any, *, merging: bool = False) -> list[Policy]:
    """One policy or a list, all or none. Returns each as it is now in force."""
    policies = _parse(document)
    settings = {each.studio_id or _PLATFORM: each.settings() for each in policies.values()}
    with db.writing() as tx:
        tx.wait_for(OWNER_SOURCES)
        known = find_studios(tx, settings.keys() - {_PLATFORM})
        _refuse(
            [
                Problem((*at, "studioId"), f"there is no studio {each.studio_id!r}")
                for at, each in policies.items()
                if each.studio_id and each.studio_id not in known
            ]
        )
        store = tx.query("coaching/messages/policy#store")
        store.run(policies=json.dumps(settings), merging=merging)
        tx.query("coaching/messages/policy#reschedule").run(studio_ids=list(settings))
        return _read(tx, list(settings), effective=True)


def read_policy(tx: Transaction, studio_id: str | None, *, effective: bool = True) -> Policy:
    if studio_id is not None:
        tx.wait_for(["studios"])
        if not find_studios(tx, [studio_id]):
            raise NotFound(f"there is no studio {studio_id!r}")
    return _read(tx, [studio_id or _PLATFORM], effective=effective)[0]


def set_quiet_hours(db: Database, starts: time, ends: time) -> Policy:
    """The platform's, leaving the rest of its policy as it is."""
    hours = {"from": f"{starts:%H:%M}", "until": f"{ends:%H:%M}"}
    return save_policies(db, {"quietHours": hours}, merging=True)[0]


def _read(tx: Transaction, studio_ids: Sequence[str], *, effective: bool) -> list[Policy]:
    rows = tx.query("coaching/messages/policy#read").rows(studio_ids=studio_ids)
    return [
        MessagePolicy.model_validate(
            (row.in_force if effective else row.saved) | ({"studioId": id} if id else {})
        ).model_dump(by_alias=True, exclude_unset=True)
        for id, row in zip(studio_ids, rows, strict=True)
    ]


def _parse(document: Any) -> dict[Steps, MessagePolicy]:
    require_storable(document, "the policy")
    entries = enumerate(document) if isinstance(document, list) else [(None, document)]
    policies: dict[Steps, MessagePolicy] = {}
    seen, problems = set(), []
    for position, entry in entries:
        at: Steps = () if position is None else (position,)
        try:
            policy = policies[at] = MessagePolicy.model_validate(entry)
        except ValidationError as error:
            problems += problems_in(error, entry, *at)
        else:
            if policy.studio_id in seen:
                whose = f"studio {policy.studio_id!r}" if policy.studio_id else "the platform"
                problems.append(Problem(at, f"the policy of {whose} appears twice"))
            seen.add(policy.studio_id)
        if len(problems) > SHOWN_PROBLEMS:
            break
    _refuse(problems)
    return policies


def _refuse(problems: list[Problem]) -> None:
    refuse_to_save("the policy is wrong", problems)
