"""Rendering the files that a DBA writes, and noting what each of them reads."""

import difflib
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import sqlparse
from markupsafe import Markup

from spotter.coaching.library import sources
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.composing import combines_candidates
from spotter.db.statement import Statement
from spotter.db.templates import Templates
from spotter.errors import InvalidInput


class Facts(NamedTuple):
    """Columns that several matchers share, by how they are worked out."""

    grouped: tuple[str, ...]
    """One scan of a source for all trainees, through `trainee_rows`."""
    per_trainee: tuple[str, ...]
    """A look-up for each trainee `c`."""


@dataclass
class File:
    """A matcher, source or fact, with all that it reads, directly or through other files."""

    text: Markup = field(default_factory=Markup)
    sources: set[str] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    grouped: bool = False


_rendering: ContextVar[File] = ContextVar("rendering")


@contextmanager
def _noting() -> Iterator[File]:
    token = _rendering.set(file := File())
    try:
        yield file
    finally:
        _rendering.reset(token)


class Rendered(NamedTuple):
    statement: Statement
    sources: frozenset[str]


class Renderer:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._overrides = overrides
        self.file: Callable[[str], File] = cache(self._file)
        self.matcher: Callable[[TriggerType], File] = cache(self._matcher)
        self.compares_trainees: Callable[[TriggerType], bool] = cache(self._compares_trainees)
        self.render: Callable[..., Rendered] = cache(self._render)
        self.templates = Templates(
            overrides,
            source=self._source,
            uses=self._uses,
            source_text=lambda name: self._read(self.file(f"sources/{name}")).text,
            matcher=lambda trigger: self._read(self.matcher(trigger)).text,
            fact=lambda name, rows=None: self._select(f"facts/{name}", trainee_rows=rows),
            facts_of=self.facts_of,
            names_the_studio=self._names_the_studio,
            mentioned=self.mentioned,
            compares_trainees=self.compares_trainees,
            comma=lambda loop: Markup("" if loop.last else ","),
        )

    def facts_of(self, *triggers: TriggerType) -> Facts:
        used = {name for trigger in triggers for name in self.matcher(trigger).facts}
        grouped = {name for name in used if self.file(f"facts/{name}").grouped}
        return Facts(tuple(sorted(grouped)), tuple(sorted(used - grouped)))

    def has_matcher(self, trigger: TriggerType) -> bool:
        return self.templates.text(f"{trigger.matcher}.sql") is not None

    def mentioned(self, columns: Iterable[str], *triggers: TriggerType) -> tuple[str, ...]:
        """Those columns of `candidates` that these types' matchers may read."""
        text = " ".join(self.matcher(trigger).text for trigger in triggers).lower()
        return tuple(column for column in columns if column in text)

    def _names_the_studio(self, fact: str) -> bool:
        """A grouped fact sees one studio at a time, so it need not. It is joined faster if not."""
        return "studio_id" in re.sub("--.*", "", self.templates.text(f"facts/{fact}.sql") or "")

    def _compares_trainees(self, trigger: TriggerType) -> bool:
        if trigger.compares_trainees is not None:
            return trigger.compares_trainees
        edited = f"{trigger.matcher}.sql" in self._overrides
        return trigger.swept and edited and combines_candidates(self.matcher(trigger).text)

    def _render(
        self, name: str, trigger: TriggerType | None = None, /, **structure: Hashable
    ) -> Rendered:
        """A statement, led by its name and its triggers' for pg_stat_activity."""
        triggers = [trigger] if trigger else cast(tuple[TriggerType], structure.get("triggers", ()))
        label = " ".join(["/* spotter", *(each.type for each in triggers), name, "*/"])
        with _noting() as file:
            text = self.templates.render(name, trigger=trigger, **structure)
        return Rendered(Statement(f"{label}\n{self._finish(str(text))}"), frozenset(file.sources))

    def _finish(self, text: str) -> str:
        return text

    def _file(self, name: str) -> File:
        def trainee_rows(source: str) -> Markup:
            file.grouped = True
            return self._source(source)

        with _noting() as file:
            file.text = self._select(name, trainee_rows=trainee_rows)
        if name.startswith("sources/"):
            file.sources.add(name.removeprefix("sources/"))
        return file

    def _matcher(self, trigger: TriggerType) -> File:
        if not trigger.custom_event:
            return self.file(trigger.matcher)
        with _noting() as file:
            own = self._read(self.file(trigger.matcher)).text if self.has_matcher(trigger) else None
            file.text = self.templates.render("coaching/events/custom_matcher", own=own).strip()
        return file

    def _read(self, other: File) -> File:
        """Another file, whose needs become those of the one being rendered."""
        reader = _rendering.get(File())
        reader.sources |= other.sources
        reader.facts |= other.facts
        return other

    def _source(self, name: str) -> Markup:
        if self.templates.text(f"sources/{name}.sql") is None:
            written = (Path(path).stem for path in self._overrides if path.startswith("sources/"))
            meant = difflib.get_close_matches(name, [*sources.SOURCES, *written], n=1, cutoff=0.8)
            raise LookupError(
                f"no source is named {name!r}" + "".join(f": is it {m}?" for m in meant)
            )
        select = self._read(self.file(f"sources/{name}")).text
        if f"sources/{name}.sql" in self._overrides:
            return sources.as_subquery(name, select)
        return Markup(f"({' '.join(re.sub('--.*', '', select).split())})")

    def _uses(self, *facts: str) -> Markup:
        for name in facts:
            if not re.fullmatch(r"\w+", name) or self.templates.text(f"facts/{name}.sql") is None:
                raise LookupError(f"no fact is named {name!r}")
            _rendering.get(File()).facts.add(name)
            self._read(self.file(f"facts/{name}"))
        return Markup()

    def _select(self, name: str, **helpers: Any) -> Markup:
        """One file as a subquery: empty if it holds only comments, and with no final semicolon."""
        if self.templates.text(f"{name}.sql") is None:
            raise InvalidInput(f"{name}.sql does not exist")
        text = str(self.templates.render(name, **helpers))
        if f"{name}.sql" in self._overrides:
            tokens = list(sqlparse.lexer.tokenize(text))  # type: ignore[no-untyped-call]
            code = [
                n
                for n, (kind, word) in enumerate(tokens)
                if word.strip() and kind not in sqlparse.tokens.Comment
            ]
            if code and tokens[code[-1]][1] == ";":
                tokens[code.pop()] = (None, "")
            if any(tokens[n][1] == ";" for n in code):
                raise InvalidInput(f"{name}.sql must hold one SELECT, not several statements")
            text = "".join(word for _, word in tokens) if code else ""
        return Markup(text.strip())
