"""One version of the coaching SQL: its trigger types, and its statements."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

from spotter.coaching.library import sources
from spotter.coaching.library.catalogue import MANUAL, TriggerType, load_catalogue
from spotter.coaching.library.overrides import read_overrides
from spotter.coaching.library.rendering import Renderer
from spotter.db import schema
from spotter.db.statement import Statement
from spotter.db.templates import SQL_ROOT
from spotter.errors import InvalidInput, NotFound

_ALIASES = {"FORM_RESPONSE": "FORM_FILLED"}


class Library:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self.overrides = dict(overrides)
        self.hash = schema.fingerprint(self.overrides) if self.overrides else None
        self.catalogue = load_catalogue(
            (SQL_ROOT / "catalogue.toml").read_text("utf-8"),
            self.overrides.get("catalogue.toml", ""),
        )
        self._renderer = Renderer(self.overrides)
        self.facts_of = self._renderer.facts_of
        self.statement: Callable[..., Statement] = cache(self._statement)
        if self.overrides:
            self._check()

    @staticmethod
    def load(folder: Path | None) -> "Library":
        """Folders with the same content share one library, and so its compiled templates."""
        return _shared(tuple(read_overrides(folder).items()) if folder else ())

    @cached_property
    def absent(self) -> frozenset[str]:
        """The sources whose file holds no statement."""
        overridden = (name for name in sources.SOURCES if f"sources/{name}.sql" in self.overrides)
        return frozenset(n for n in overridden if not self._renderer.file(f"sources/{n}").text)

    @cached_property
    def triggers(self) -> dict[str, TriggerType]:
        """The catalogue, less the types that read an absent source."""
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
        name = _ALIASES.get(name.upper(), name.upper())
        if name not in self.catalogue:
            raise NotFound(f"unknown type {name!r}; the types are {', '.join(self.catalogue)}")
        return self.catalogue[name]

    def reads(self, trigger: TriggerType) -> frozenset[str]:
        plans = {"subscriptions"} if trigger.needs_plan else set()
        return sources.OWNER_SOURCES | plans | self._renderer.file(trigger.matcher).sources

    def _statement(
        self, name: str, trigger: TriggerType | None = None, /, **structure: Hashable
    ) -> Statement:
        """A statement, led by its name and its trigger's for pg_stat_activity."""
        label = f"/* spotter {trigger.type} {name} */" if trigger else f"/* spotter {name} */"
        statement = self._renderer.templates.statement(name, trigger=trigger, **structure)
        return statement.prefixed(label + "\n")

    def _check(self) -> None:
        """Render everything once, so that a mistake shows before any work starts."""
        if missing := sorted(self.absent & sources.REQUIRED):
            raise InvalidInput(f"sources/{missing[0]}.sql holds no statement, but is required")
        known = {f"{trigger.matcher}.sql" for trigger in self.catalogue.values()}
        for path in self.overrides.keys() - known:
            if re.fullmatch(r"matchers/[^/]+", path) and not (SQL_ROOT / path).exists():
                raise InvalidInput(f"{path} matches no type: add its entry to catalogue.toml")
        for trigger in self.catalogue.values():
            if not self._renderer.file(trigger.matcher).text:
                raise InvalidInput(f"{trigger.matcher}.sql holds no statement")


@lru_cache(maxsize=8)
def _shared(overrides: tuple[tuple[str, str], ...]) -> Library:
    return Library(dict(overrides))
