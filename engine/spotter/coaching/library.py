"""The coaching SQL in force: the shipped files, with an override folder laid over them."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import sqlparse
from markupsafe import Markup

from spotter.coaching import sources
from spotter.coaching.catalogue import MANUAL, Trigger, load_catalogue
from spotter.coaching.overrides import read_overrides
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.statement import Statement
from spotter.db.templates import SQL_ROOT, Templates
from spotter.errors import InvalidInput, NotFound, SpotterError

_ALIASES = {"FORM_RESPONSE": "FORM_FILLED"}
_SOURCE = re.compile(r"/\* source: (\w+) \*/")
_USES = re.compile(r"/\* uses: (\w+) \*/")
_GROUPED = Markup("/* grouped */")
_DEFAULT_STRUCTURE = dict.fromkeys(("staged", "injected", "explaining", "all_on", "dry_run"), False)


class Facts(NamedTuple):
    """Columns that several matchers share, by how they are worked out."""

    grouped: tuple[str, ...]
    """One scan of a source for all trainees, through `trainee_rows`."""
    per_trainee: tuple[str, ...]
    """A look-up for each trainee `c`."""


class WrongFolder(SpotterError):
    """This process has other SQL than the database's other users."""


class Library:
    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        self.overrides = dict(overrides or {})
        self.hash = schema.fingerprint(self.overrides) if self.overrides else None
        self.catalogue = load_catalogue(
            (SQL_ROOT / "catalogue.toml").read_text("utf-8"),
            self.overrides.get("catalogue.toml", ""),
        )
        self.templates = Templates(
            self.overrides,
            source=self._source,
            source_text=lambda name: self._select(f"sources/{name}"),
            uses=self._uses,
            facts_of=self.facts_of,
            code=_code,
            **_DEFAULT_STRUCTURE,
        )
        self._select: Callable[[str], Markup] = cache(self._render_select)
        self.statement: Callable[..., Statement] = cache(self._statement)
        self.reads: Callable[[Trigger], frozenset[str]] = cache(self._reads)
        if self.overrides:
            self._check()

    @staticmethod
    def load(folder: Path | None) -> "Library":
        """Folders with the same content share one library, and so its compiled templates."""
        return _shared(tuple(read_overrides(folder).items()) if folder else ())

    @cached_property
    def absent(self) -> frozenset[str]:
        """The sources whose file holds no statement."""
        return frozenset(name for name in sources.SOURCES if not self._select(f"sources/{name}"))

    @cached_property
    def triggers(self) -> dict[str, Trigger]:
        """The catalogue, less the types that read an absent source."""
        missing = self.absent - sources.EMPTY_WHEN_ABSENT
        return {
            name: trigger
            for name, trigger in self.catalogue.items()
            if not (missing and missing & self.reads(trigger))
        }

    @property
    def item_types(self) -> list[str]:
        return [*self.catalogue, MANUAL]

    def trigger(self, name: str) -> Trigger:
        """Look a type up as a user may spell it."""
        name = _ALIASES.get(name.upper(), name.upper())
        if name not in self.catalogue:
            raise NotFound(f"unknown type {name!r}; the types are {', '.join(self.catalogue)}")
        return self.catalogue[name]

    def matcher(self, trigger: Trigger) -> Markup:
        return self._select(trigger.matcher)

    def facts_of(self, *matchers: str) -> Facts:
        texts = self._fact_texts("".join(matchers))
        grouped = tuple(sorted(name for name, text in texts.items() if _GROUPED in text))
        return Facts(grouped, tuple(sorted(texts.keys() - set(grouped))))

    def require_in_force(self, conn: Connection) -> None:
        self.require_match(schema.installed(conn))

    def require_match(self, installation: Any) -> None:
        schema.require_match(installation)
        if installation.override_hash == self.hash:
            return
        if self.hash is None:
            cause = "with an override folder, and none was given (--sql-dir, SPOTTER_SQL_DIR)"
        elif installation.override_hash is None:
            cause = "without an override folder, and one was given"
        else:
            cause = "with an override folder that differs from this one"
        raise WrongFolder(
            f"the database was migrated {cause}. Every process must run the same SQL: "
            "use the folder in force, or put this SQL in force with `spotter migrate`"
        )

    def _statement(
        self, name: str, trigger: Trigger | None = None, **structure: Hashable
    ) -> Statement:
        """A statement, led by its trigger's name for pg_stat_activity."""
        if trigger is not None:
            structure.update(trigger=trigger, matcher=self.matcher(trigger))
        label = f"/* spotter {trigger.type} {name} */" if trigger else f"/* spotter {name} */"
        return self.templates.statement(name, **structure).prefixed(label + "\n")

    def _reads(self, trigger: Trigger) -> frozenset[str]:
        matcher = self.matcher(trigger)
        text = "".join([matcher, *self._fact_texts(matcher).values()])
        plans = {"subscriptions"} if trigger.needs_plan else set()
        return sources.OWNER_SOURCES | plans | set(_SOURCE.findall(text))

    def _fact_texts(self, text: str) -> dict[str, str]:
        """The facts that this SQL uses, and those that they use in turn."""
        texts: dict[str, str] = {}
        wanted = set(_USES.findall(text))
        while wanted:
            name = wanted.pop()
            texts[name] = self.templates.render(
                f"facts/{name}", trainee_rows=lambda source: _GROUPED + self._source(source)
            )
            wanted |= set(_USES.findall(texts[name])) - texts.keys()
        return texts

    def _source(self, name: str) -> Markup:
        if name not in sources.SOURCES:
            raise LookupError(f"no source is named {name!r}")
        return sources.inlined(name, self._select(f"sources/{name}") or None)

    def _uses(self, *facts: str) -> Markup:
        for fact in facts:
            if not re.fullmatch(r"\w+", fact) or self.templates.text(f"facts/{fact}.sql") is None:
                raise LookupError(f"no fact is named {fact!r}")
        return Markup("".join(f"/* uses: {fact} */" for fact in facts))

    def _render_select(self, name: str) -> Markup:
        """One file as a subquery: empty if it holds only comments, and with no final semicolon."""
        if self.templates.text(f"{name}.sql") is None:
            raise InvalidInput(f"{name}.sql does not exist")
        text = self.templates.render(name)
        if f"{name}.sql" not in self.overrides:
            return text
        tokens = list(sqlparse.lexer.tokenize(str(text)))  # type: ignore[no-untyped-call]
        code = [
            n
            for n, (kind, word) in enumerate(tokens)
            if word.strip() and kind not in sqlparse.tokens.Comment
        ]
        if code and tokens[code[-1]][1] == ";":
            tokens[code.pop()] = (None, "")
        if any(tokens[n][1] == ";" for n in code):
            raise InvalidInput(f"{name}.sql must hold one SELECT, not several statements")
        return Markup("".join(word for _, word in tokens) if code else "")

    def _check(self) -> None:
        """Render everything once, so that a mistake shows before any work starts."""
        if missing := sorted(self.absent & sources.REQUIRED):
            raise InvalidInput(f"sources/{missing[0]}.sql holds no statement, but is required")
        known = {f"{trigger.matcher}.sql" for trigger in self.catalogue.values()}
        for path in self.overrides:
            if (
                re.fullmatch(r"matchers/[^/]+", path)
                and path not in known
                and not (SQL_ROOT / path).exists()
            ):
                raise InvalidInput(f"{path} matches no type: add its entry to catalogue.toml")
        for trigger in self.catalogue.values():
            if not self.matcher(trigger):
                raise InvalidInput(f"{trigger.matcher}.sql holds no statement")
            self.reads(trigger)


@lru_cache(maxsize=8)
def _shared(overrides: tuple[tuple[str, str], ...]) -> Library:
    return Library(dict(overrides))


def _code(text: str) -> Markup:
    """An alias or column that one template hands to another's macro. Values never get here."""
    return Markup(text)
