"""What a sweep or an event changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import reduce
from typing import Any, Self

from spotter.coaching.fates import Fates
from spotter.db.connection import describe

_NOT_COUNTS = ("items", "fates", "drafts", "silent_runs")


@dataclass
class Tally:
    raised: int = 0
    reopened: int = 0
    closed: int = 0
    reassigned: int = 0
    woken: int = 0
    runs: int = 0
    messages: int = 0
    """Those to be sent, now or after a hold."""
    failed: int = 0
    seconds: float = 0
    items: list[dict[str, Any]] = field(default_factory=list)
    """The raised items themselves, only where a few trainees are selected."""
    silent_runs: int = 0
    """Those of the new runs that began on old news, and so will send none of their messages."""
    fates: Fates = field(default_factory=Fates)
    """All the new messages, by what becomes of them if delivery is immediate."""
    drafts: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """The new messages, until `count_fates` has counted them."""

    def add(self, other: Any) -> Self:
        """Add another tally, or a row with some of the same columns."""
        for counter in fields(self):
            if amount := getattr(other, counter.name, None):
                setattr(self, counter.name, getattr(self, counter.name) + amount)
        return self

    def counts(self) -> dict[str, Any]:
        figures = {name: n for name, n in vars(self).items() if name not in _NOT_COUNTS}
        fates = {"messageFates": self.fates.as_json()} if self.fates else {}
        silent = {"silentRuns": self.silent_runs} if self.silent_runs else {}
        return {**figures, "seconds": round(self.seconds, 3), **fates, **silent}


@dataclass(frozen=True)
class Failure:
    studio_id: str | None
    type: str | None
    """None for the work that all triggers share: owners, deletions and snoozes."""
    cause: Exception

    @property
    def error(self) -> str:
        return describe(self.cause)

    def as_json(self) -> dict[str, str | None]:
        return {"studioId": self.studio_id, "type": self.type, "error": self.error}


@dataclass
class Tallies:
    steps: defaultdict[str | None, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By trigger type. None is the work that all triggers share."""
    failures: list[Failure] = field(default_factory=list)

    @property
    def total(self) -> Tally:
        return reduce(Tally.add, self.steps.values(), Tally())

    def take_drafts(self, but: Collection[str] = ()) -> list[dict[str, Any]]:
        """Removes and returns the steps' drafts, but for some studios'."""
        taken = []
        for step in self.steps.values():
            taken += [draft for draft in step.drafts if draft["studio_id"] not in but]
            step.drafts = [draft for draft in step.drafts if draft["studio_id"] in but]
        return taken

    def record(
        self, type: str | None, tallies: Iterable[Tally], errors: Mapping[str, Exception]
    ) -> None:
        reduce(Tally.add, tallies, self.steps[type])
        self.failures += [Failure(studio, type, error) for studio, error in errors.items()]

    def merge(self, other: "Tallies") -> None:
        for type, step in other.steps.items():
            self.steps[type].add(step)
        for failure in other.failures:
            self.steps[failure.type].failed += 1
        self.failures += other.failures

    def causes(self) -> list[str]:
        """A line for each distinct error, with the types and the studios that it touched."""
        by_error = defaultdict(list)
        for failure in self.failures:
            by_error[failure.error].append(failure)
        lines = []
        for error, failures in by_error.items():
            types = ", ".join(dict.fromkeys(each.type or "The sweep" for each in failures))
            first, *others = dict.fromkeys(each.studio_id or "all" for each in failures)
            more = f" and {len(others):,} more" if others else ""
            lines.append(f"{types} failed for studio {first}{more}: {error}")
        return lines
