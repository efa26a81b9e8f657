"""Turning the API's values into the console's words."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale, UnknownLocaleError
from babel.dates import format_timedelta
from markupsafe import Markup, escape

from spotter.coaching.fates import REMEDIES
from spotter.paging import Row
from spotter.server.console.addresses import address
from spotter.server.console.labels import with_labels

_TIME = Markup('<time datetime="{}" title="{}">{}</time>')
_LINK = Markup('<a href="{}">{} \N{RIGHTWARDS ARROW} {}</a>')
# What `doctor` advises typing, and the tab that does the same.
_TABS = {
    "spotter tasks list --status failed": ("tasks", "Failed", {"status": "failed"}),
    "spotter messages --retrying": ("messages", "Retrying", {"show": "retrying"}),
    "--status failed": ("messages", "Failed", {"show": "failed"}),
    "spotter messages release": ("messages", "Release the held", {}),
    "spotter messages resume": ("messages", "Resume delivery", {}),
}


@dataclass(frozen=True)
class Clock:
    """Writes times in one zone."""

    zone: ZoneInfo
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def ago(self, moment: datetime) -> Markup:
        gap = moment - self.now
        if abs(gap) < timedelta(minutes=2):
            return self._element(moment, "just now")
        words = format_timedelta(gap, threshold=1.75, add_direction=True, locale="en")
        return self._element(moment, words)

    def when(self, moment: datetime) -> Markup:
        return self._element(moment, f"{self.day(moment)}, {moment.astimezone(self.zone):%H:%M}")

    def to_the_second(self, moment: datetime) -> Markup:
        return self._element(moment, f"{self.day(moment)}, {moment.astimezone(self.zone):%H:%M:%S}")

    def hour(self, moment: datetime) -> Markup:
        return self._element(moment, f"{moment.astimezone(self.zone):%H:%M}")

    def day(self, moment: datetime) -> str:
        local = moment.astimezone(self.zone)
        year = "" if local.year == self.now.astimezone(self.zone).year else f" {local.year}"
        return f"{local:%a} {local.day} {local:%b}{year}"

    def _element(self, moment: datetime, words: str) -> Markup:
        local = moment.astimezone(self.zone)
        exact = f"{local.day} {local:%B %Y, %H:%M:%S}, {self.zone.key}"
        return _TIME.format(local.isoformat(timespec="seconds"), exact, words)


class Titles(dict[str, str]):
    """The English title of each type. One that has left the catalogue has its name in words."""

    @classmethod
    def of(cls, catalogue: Iterable[Row]) -> "Titles":
        titles = {each["type"]: each["title"]["en"] for each in catalogue}
        return cls(titles, MANUAL="Manual item")

    def __missing__(self, type: str) -> str:
        return in_words(type)


class Names(dict[str, str]):
    """The name of each id. An id that names nobody stands for itself."""

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Names":
        return cls({row["id"]: row["name"] or row["id"] for row in rows})

    def __missing__(self, id: str) -> str:
        return id


def language_of(locale: str) -> Locale:
    try:
        return Locale(locale.partition("-")[0])
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def in_words(name: str) -> str:
    """`CHECK_IN` and `checkIn` are both "Check in"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).capitalize()


def sentence(text: str) -> str:
    """The API's messages are written to follow a colon."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def with_code(text: str) -> Markup:
    """The API's messages put a command between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def with_links(advice: str) -> Markup:
    """A command that the console can stand in for becomes a link."""
    said = with_code(advice)
    for command, (tab, name, query) in _TABS.items():
        link = _LINK.format(address("operations", tab, **query), tab.capitalize(), name)
        said = said.replace(with_code(f"`{command}`"), link)
    return said


def with_remedies(reason: str) -> Markup:
    """A reason may quote a rule's gate, whose backticks are its author's text and stay so."""
    said = escape(reason)
    for remedy in {f"(see {each})" for each in REMEDIES.values() if each}:
        said = said.replace(remedy, with_code(with_labels(remedy)))
    return said


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, default=str)
