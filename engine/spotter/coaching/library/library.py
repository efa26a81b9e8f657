"""One version of the coaching SQL: its trigger types, and its statements."""

import copy
import difflib
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from spotter.coaching.library import sources
from spotter.coaching.library.catalogue import MANUAL, TriggerType, canonical, load_catalogue
from spotter.coaching.library.given_rows import Columns, GivenRows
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
        self.types = load_catalogue(
            (SQL_ROOT / "catalogue.toml").read_text("utf-8"),
            self.overrides.get("catalogue.toml", ""),
        )
        """The catalogue, and the parked types too."""
        self.catalogue = {name: each for name, each in self.types.items() if not each.parked}
        self._render_with(Renderer(self.overrides))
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

    def on_given_rows(self, columns: Columns) -> "Library":
        """For rule tests, which try the parked types too."""
        tried = copy.copy(self)
        tried.catalogue = tried.triggers = self.types
        tried._render_with(GivenRows(self.overrides, columns))
        return tried

    @cached_property
    def absent(self) -> frozenset[str]:
        """The sources whose file holds no statement."""
        return frozenset(n for n in self._written if not self._renderer.file(f"sources/{n}").text)

    @cached_property
    def sources(self) -> list[str]:
        """Those that are not absent: the shipped ones, then the further ones."""
        names = dict.fromkeys([*sources.SOURCES, *self._written])
        return [name for name in names if name not in self.absent]

    @property
    def further_sources(self) -> list[str]:
        return [name for name in self.sources if name not in sources.SOURCES]

    @property
    def _written(self) -> list[str]:
        """The sources that the override folder has a file for."""
        return [Path(path).stem for path in sorted(self.overrides) if path.startswith("sources/")]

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
        plans.update(trigger.subject[:1])
        entities = {trigger.entity_source} if trigger.entity_source else set()
        return sources.OWNER_SOURCES | plans | entities | self._renderer.matcher(trigger).sources

    def readers(self, source: str) -> list[str]:
        """The text, as written, of each file in the override folder that names a source."""
        return [text for text in self.overrides.values() if re.search(f"['\"]{source}['\"]", text)]

    def written_out(self, trigger: TriggerType) -> str:
        """A type's matcher and the facts that it uses, with their macros expanded."""
        matcher = self._renderer.matcher(trigger)
        facts = (self._renderer.file(f"facts/{name}") for name in sorted(matcher.facts))
        return "\n".join(file.text for file in (matcher, *facts))

    def has_matcher(self, trigger: TriggerType) -> bool:
        """Only a custom event may have none."""
        return self._renderer.has_matcher(trigger)

    def mentions(self, trigger: TriggerType, column: str) -> bool:
        """Whether a type's matcher may read this column of `candidates`."""
        return bool(self._renderer.mentioned([column], trigger))

    def is_edited(self, trigger: TriggerType) -> bool:
        facts = self._renderer.matcher(trigger).facts
        files = {f"{trigger.matcher}.sql", *(f"facts/{fact}.sql" for fact in facts)}
        return not files.isdisjoint(self.overrides)

    def _render_with(self, renderer: Renderer) -> None:
        self._renderer, self.facts_of, self.render = renderer, renderer.facts_of, renderer.render
        self.compares_trainees = renderer.compares_trainees

    def _check(self) -> None:
        """Render everything once, so that a mistake shows before any work starts."""
        if missing := sorted(self.absent & sources.REQUIRED):
            raise InvalidInput(f"sources/{missing[0]}.sql holds no statement, but is required")
        for name in self.further_sources:
            unwritten = sources.SOURCES.keys() - self._written
            meant = difflib.get_close_matches(name, unwritten, n=1, cutoff=0.8)
            if meant and not self.readers(name):  # The shipped source would run in its place.
                raise InvalidInput(f"nothing reads sources/{name}.sql: is it {meant[0]}.sql?")
        known = {f"{trigger.matcher}.sql" for trigger in self.catalogue.values()}
        for path in self.overrides.keys() - known:
            if re.fullmatch(r"matchers/[^/]+", path) and not (SQL_ROOT / path).exists():
                raise InvalidInput(f"{path} matches no type: add its entry to catalogue.toml")
        for trigger in self.catalogue.values():
            if not self._renderer.matcher(trigger).text:
                raise InvalidInput(f"{trigger.matcher}.sql holds no statement")
            if trigger.entity_source not in (None, *self.sources, *self.absent):
                raise InvalidInput(
                    f"catalogue.toml: {trigger.type}.entity_source: "
                    f"no source is named {trigger.entity_source!r}"
                )


def _hash(overrides: Mapping[str, str]) -> str | None:
    return schema.fingerprint(overrides) if overrides else None
