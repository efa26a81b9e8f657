"""One version of the coaching SQL: its trigger types, and its statements."""

import copy
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from spotter.coaching.library import sources
from spotter.coaching.library.catalogue import MANUAL, TriggerType, canonical, load_catalogue
from spotter.coaching.library.overrides import read_overrides
from spotter.coaching.library.rendering import Renderer
from spotter.db import schema
from spotter.db.templates import SQL_ROOT
from spotter.errors import InvalidInput, NotFound

_MOST_KNOWN = 8
_known: dict[str | None, "Library"] = {}


class Library:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self.overrides = dict(overrides)
        self.hash = _hash(self.overrides)
        self.catalogue = load_catalogue(
            (SQL_ROOT / "catalogue.toml").read_text("utf-8"),
            self.overrides.get("catalogue.toml", ""),
        )
        self._renderer = Renderer(self.overrides)
        self.facts_of = self._renderer.facts_of
        self.render = self._renderer.render
        self.disabled: frozenset[str] = frozenset()
        if self.overrides:
            self._check()

    @staticmethod
    def load(folder: Path | None) -> "Library":
        overrides = read_overrides(folder) if folder else {}
        return Library.with_hash(_hash(overrides), lambda: overrides)

    @staticmethod
    def with_hash(hash: str | None, read: Callable[[], Mapping[str, str]]) -> "Library":
        """Folders with the same text share one library, and so its compiled templates."""
        if (library := _known.get(hash)) is None:
            library = Library(read() if hash else {})
            for old in list(_known)[:-_MOST_KNOWN]:
                _known.pop(old, None)
            _known[library.hash] = library
        return library

    def without(self, disabled: frozenset[str]) -> "Library":
        if not disabled:
            return self
        narrowed = copy.copy(self)
        narrowed.disabled = disabled
        narrowed.triggers = {k: v for k, v in self.triggers.items() if k not in disabled}
        return narrowed

    @cached_property
    def absent(self) -> frozenset[str]:
        """The sources whose file holds no statement."""
        overridden = (name for name in sources.SOURCES if f"sources/{name}.sql" in self.overrides)
        return frozenset(n for n in overridden if not self._renderer.file(f"sources/{n}").text)

    @cached_property
    def triggers(self) -> dict[str, TriggerType]:
        """The catalogue, less the types that are disabled or read an absent source."""
        missing = self.absent - sources.EMPTY_WHEN_ABSENT
        return {
            name: trigger
            for name, trigger in self.catalogue.items()
            if not (missing and missing & self.reads(trigger))
        }

    @property
    def swept(self) -> list[TriggerType]:
        return [trigger for trigger in self.triggers.values() if trigger.swept]

    @property
    def item_types(self) -> list[str]:
        return [*self.catalogue, MANUAL]

    def trigger(self, name: str) -> TriggerType:
        """Look a type up as a user may spell it."""
        name = canonical(name)
        if name not in self.catalogue:
            raise NotFound(f"unknown type {name!r}; the types are {', '.join(self.catalogue)}")
        return self.catalogue[name]

    def reads(self, trigger: TriggerType) -> frozenset[str]:
        plans = {"subscriptions"} if trigger.needs_plan else set()
        return sources.OWNER_SOURCES | plans | self._renderer.matcher(trigger).sources

    def mentions(self, trigger: TriggerType, column: str) -> bool:
        """Whether a type's matcher may read this column of `candidates`."""
        return column in self._renderer.matcher(trigger).text

    def is_edited(self, trigger: TriggerType) -> bool:
        facts = self._renderer.matcher(trigger).facts
        files = {f"{trigger.matcher}.sql", *(f"facts/{fact}.sql" for fact in facts)}
        return not files.isdisjoint(self.overrides)

    def _check(self) -> None:
        """Render everything once, so that a mistake shows before any work starts."""
        if missing := sorted(self.absent & sources.REQUIRED):
            raise InvalidInput(f"sources/{missing[0]}.sql holds no statement, but is required")
        known = {f"{trigger.matcher}.sql" for trigger in self.catalogue.values()}
        for path in self.overrides.keys() - known:
            if re.fullmatch(r"matchers/[^/]+", path) and not (SQL_ROOT / path).exists():
                raise InvalidInput(f"{path} matches no type: add its entry to catalogue.toml")
        for trigger in self.catalogue.values():
            if not self._renderer.matcher(trigger).text:
                raise InvalidInput(f"{trigger.matcher}.sql holds no statement")


def _hash(overrides: Mapping[str, str]) -> str | None:
    return schema.fingerprint(overrides) if overrides else None
