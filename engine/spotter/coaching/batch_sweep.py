"""Sweeping one scope, inside a transaction that already holds its studios."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from spotter.coaching.forecast import forecast
from spotter.coaching.isolation import isolating
from spotter.coaching.library import Library
from spotter.coaching.raising import Usage, apply_trigger, sync_owners
from spotter.coaching.scope import Scope
from spotter.coaching.sources import OWNER_SOURCES
from spotter.coaching.staging import stage
from spotter.coaching.studios import usages
from spotter.coaching.tally import Failure, Tally
from spotter.coaching.transaction import Conditions
from spotter.db.connection import Connection


@dataclass
class Findings:
    steps: defaultdict[str | None, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By trigger type; None is the work that all triggers share."""
    failures: list[Failure] = field(default_factory=list)

    @property
    def total(self) -> Tally:
        total = Tally()
        for step in self.steps.values():
            total.add(step)
        return total

    def fail(self, type: str | None, errors: dict[str, str]) -> None:
        self.failures += [Failure(studio, type, error) for studio, error in errors.items()]
        self.steps[type].failed += len(errors)

    def merge(self, other: "Findings") -> None:
        for type, step in other.steps.items():
            self.steps[type].add(step)
        self.failures += other.failures


@dataclass
class BatchSweep:
    conn: Connection
    library: Library
    scope: Scope
    conditions: Conditions
    types: list[str]
    dry_run: bool = False
    muted: bool = False
    findings: Findings = field(default_factory=Findings)
    _staged: bool = False

    def run(self, in_use: list[Usage] | None = None) -> Findings:
        started = time.perf_counter()
        in_use = self._usages() if in_use is None else in_use
        if self.scope.wide:
            self._staged = stage(self.conn, self.library, self.scope, in_use, self.conditions.now)
        self.findings.steps[None].seconds += time.perf_counter() - started

        self._step(None, OWNER_SOURCES, self.scope.studio_ids, self._wake_and_sync)
        for usage in in_use:
            reads = self.library.reads(self.library.catalogue[usage.type])
            self._step(usage.type, reads, usage.studio_ids, partial(self._trigger, usage))
        return self.findings

    def _usages(self) -> list[Usage]:
        swept = [t for t in self.library.triggers.values() if t.swept and t.type in self.types]
        found, errors = isolating(
            self.conn,
            self.scope.studio_ids,
            lambda some: usages(self.conn, self.library, swept, some),
        )
        for trigger in swept if errors else ():
            self.findings.fail(trigger.type, errors)
        return [usage for part in found for usage in part]

    def _step(
        self,
        type: str | None,
        reads: Iterable[str],
        studio_ids: Sequence[str],
        work: Callable[[Scope, bool], Tally],
    ) -> None:
        def attempt(some: Sequence[str]) -> Tally:
            # The staged rows include the studio at fault, so a search for it reads the sources.
            return work(self.scope.only(some), self._staged and len(some) == len(studio_ids))

        started = time.perf_counter()
        tallies, errors = self.conditions.isolating(self.conn, reads, studio_ids, attempt)
        self.findings.fail(type, errors)
        for tally in [*tallies, Tally(seconds=time.perf_counter() - started)]:
            self.findings.steps[type].add(tally)

    def _wake_and_sync(self, scope: Scope, staged: bool) -> Tally:
        wake = self.library.statement("sweep/wake_items", scope=scope.kind, dry_run=self.dry_run)
        return Tally(
            woken=wake.value(self.conn, **scope.binds, types=self.types, now=self.conditions.now),
            reassigned=sync_owners(
                self.conn, self.library, scope, self.types, staged=staged, dry_run=self.dry_run
            ),
        )

    def _trigger(self, usage: Usage, scope: Scope, staged: bool) -> Tally:
        now = self.conditions.now
        if not self.dry_run:
            return apply_trigger(
                self.conn, self.library, usage, scope, now, staged=staged, muted=self.muted
            )
        trigger = self.library.catalogue[usage.type]
        tally = forecast(self.conn, self.library, trigger, scope, now, staged=staged).tally
        return replace(tally, messages=0) if self.muted else tally
