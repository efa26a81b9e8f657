"""Listing, rendering, explaining and comparing matchers."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import psycopg

from spotter.coaching.batches import plan_jobs
from spotter.coaching.catalogue import Trigger
from spotter.coaching.events import EVENTS
from spotter.coaching.library import Library
from spotter.coaching.overrides import read_sql
from spotter.coaching.raising import Usage
from spotter.coaching.scope import Scope
from spotter.coaching.staging import staging_statement
from spotter.coaching.studios import require_studios, usages
from spotter.coaching.transaction import Conditions
from spotter.db.connection import Connection, describe
from spotter.db.statement import Statement
from spotter.errors import InvalidInput
from spotter.tuning.rehearsal import rehearsal

SHOWN_DIFFERENCES = 1000
_COMPARED = ("client_id", "raise_gate", "anchor", "evidence", "metadata")
_SUBJECTS = {type: kind.subjects for kind in EVENTS.values() for type in kind.types}


def list_matchers(library: Library) -> list[dict[str, Any]]:
    return [
        {
            "type": trigger.type,
            "kind": "swept" if trigger.swept else "event",
            "file": f"{trigger.matcher}.sql",
            "overridden": f"{trigger.matcher}.sql" in library.overrides,
            "available": trigger.type in library.triggers,
            "sources": sorted(library.reads(trigger)),
        }
        for trigger in library.catalogue.values()
    ]


@dataclass
class Comparison:
    rows: int = 0
    """Entities that either matcher matched."""
    differing: int = 0
    differences: list[dict[str, Any]] = field(default_factory=list)
    current_seconds: float = 0
    candidate_seconds: float = 0


@dataclass
class Workbench:
    """One trigger on some studios, as if every one of them had it switched on."""

    conn: Connection
    library: Library
    trigger: Trigger
    studio_ids: list[str] | None = None
    now: datetime | None = None

    def render(self, client_id: str | None = None) -> str:
        """For the largest batch or, with every gate shown, for one trainee."""
        if client_id is not None and len(self.studio_ids or ()) != 1:
            raise InvalidInput("--client needs one --studio")
        with rehearsal(self.conn, self.library):
            scope = next(self._scopes())
            if client_id is not None:
                scope = Scope.trainee(next(iter(scope.studio_ids), ""), client_id)
            statement, binds = self._matches(self.library, scope, self._now())
            text = statement.with_literals(self.conn, **binds)
        return "\n".join(line for line in text.splitlines() if line.strip()) + "\n;"

    def explain(self, as_json: bool = False) -> dict[str, Any]:
        """The plans of the largest batch's statements, run without their writes."""
        library, trigger = self.library, self.trigger
        prefix = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT {'JSON' if as_json else 'TEXT'})\n"
        with rehearsal(self.conn, library):
            scope, now = next(self._scopes()), self._now()
            if trigger.swept:
                in_use = usages(self.conn, library, [trigger], scope.studio_ids)
                usage = next(
                    iter(in_use), Usage(trigger.type, list(scope.studio_ids), False, False)
                )
                plan = library.statement(
                    "sweep/forecast", trigger, scope=scope.kind, staged=True, all_on=not in_use
                )
                steps = {
                    "staging": staging_statement(library, scope, [usage]),
                    "matching": (plan, {**trigger.binds, **scope.only(usage.studio_ids).binds}),
                }
            else:
                steps = {"matching": self._matches(library, scope, now)}
            plans = {}
            for name, (statement, binds) in steps.items():
                lines = [
                    row[0]
                    for row in statement.prefixed(prefix).run(self.conn, **binds | {"now": now})
                ]
                plans[name] = lines[0][0] if as_json else "\n".join(lines)
        return plans

    def compare(self, file: Path) -> Comparison:
        """Batch by batch. The caller's transaction must hold one snapshot throughout."""
        candidate = Library(
            {**self.library.overrides, f"{self.trigger.matcher}.sql": read_sql(file)}
        )
        result = Comparison()
        with rehearsal(self.conn, self.library):
            now = self._now()
            for scope in self._scopes():
                self._timed(self.library, scope, now)  # Warms the cache for both.
                ours, seconds = self._timed(self.library, scope, now)
                result.current_seconds += seconds
                try:
                    theirs, seconds = self._timed(candidate, scope, now)
                except psycopg.Error as error:
                    raise InvalidInput(f"{file}: {describe(error)}") from None
                result.candidate_seconds += seconds
                _add_differences(result, ours, theirs)
        return result

    def _now(self) -> datetime:
        return Conditions.read(self.conn, self.library, self.now).now

    def _scopes(self) -> Iterator[Scope]:
        studios = require_studios(self.conn, self.library, self.studio_ids)
        jobs = plan_jobs(self.conn, self.library, studios)
        for job in jobs:
            yield from job.scopes if self.trigger.swept else job.scopes[:1]
        if not jobs:
            yield Scope("studios", [])

    def _matches(
        self, library: Library, scope: Scope, now: datetime
    ) -> tuple[Statement, dict[str, Any]]:
        trigger = self.trigger
        subjects = None if trigger.swept else _SUBJECTS.get(trigger.type)
        statement = library.statement(
            "tuning/matches",
            trigger,
            scope="trainees" if subjects else scope.kind,
            subjects=subjects,
            all_on=True,
        )
        return statement, {"client_id": None, **trigger.binds, **scope.binds, "now": now}

    def _timed(
        self, library: Library, scope: Scope, now: datetime
    ) -> tuple[dict[Any, list[Any]], float]:
        statement, binds = self._matches(library, scope, now)
        started = time.perf_counter()
        cursor = statement.run(self.conn, **binds)
        seconds = time.perf_counter() - started
        by_entity: dict[Any, list[Any]] = {}
        for row in cursor:
            found = {name: value for name, value in row._asdict().items() if name in _COMPARED}
            by_entity.setdefault((row.studio_id, row.block, row.entity), []).append(found)
        return by_entity, seconds


def _add_differences(
    result: Comparison, ours: dict[Any, list[Any]], theirs: dict[Any, list[Any]]
) -> None:
    keys = ours.keys() | theirs.keys()
    differing = sorted((key for key in keys if ours.get(key) != theirs.get(key)), key=str)
    result.rows += len(keys)
    result.differing += len(differing)
    for key in differing[: SHOWN_DIFFERENCES - len(result.differences)]:
        place = dict(zip(("studio_id", "block", "entity"), key, strict=True))
        result.differences.append(
            {**place, "current": ours.get(key, []), "candidate": theirs.get(key, [])}
        )
