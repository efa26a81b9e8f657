"""Listing, rendering, explaining and comparing matchers."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psycopg

from spotter.coaching.events.functions import SUBJECTS
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.mistakes import in_file
from spotter.coaching.library.overrides import read_sql
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.coaching.studios import enabled_types, live_studios
from spotter.coaching.sweep.batches import plan_batches
from spotter.coaching.sweep.screen import screening
from spotter.coaching.transaction import Database, Transaction
from spotter.errors import InvalidInput

SHOWN_DIFFERENCES = 1000
_COMPARED = ("client_id", "raise_gate", "anchor", "evidence", "metadata")


def list_matchers(library: Library) -> list[dict[str, Any]]:
    return [
        {
            "type": trigger.type,
            "kind": "swept" if trigger.swept else "event",
            "file": f"{trigger.matcher}.sql" if library.has_matcher(trigger) else None,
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

    db: Database
    trigger: TriggerType
    studio_ids: list[str] | None = None

    def render(self, client_id: str | None = None) -> str:
        """For the largest batch or, with every gate shown, for one trainee."""
        if client_id is not None and len(self.studio_ids or ()) != 1:
            raise InvalidInput("--client needs one --studio")
        with self.db.reading() as tx:
            selection = next(self._selections(tx))
            if client_id is not None:
                selection = Selection.trainee(next(iter(selection.studio_ids), ""), client_id)
            query = self._matches(tx, selection)
            return query.statement.with_literals(tx.conn, **query.values) + ";"

    def explain(self, as_json: bool = False) -> dict[str, Any]:
        """The plans of the largest batch's statements, run without their writes."""
        prefix = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT {'JSON' if as_json else 'TEXT'})\n"
        plans = {}
        with self.db.reading() as tx:
            for step, query in self._steps(tx, next(self._selections(tx))).items():
                lines = [
                    row[0] for row in query.statement.prefixed(prefix).run(tx.conn, **query.values)
                ]
                plans[step] = lines[0][0] if as_json else "\n".join(lines)
        return plans

    def compare(self, file: Path) -> Comparison:
        """Batch by batch. Both matchers see a batch on one snapshot."""
        conn, result, text = self.db.connection, Comparison(), read_sql(file)
        assert not callable(conn)
        conn.isolation_level, conn.read_only = psycopg.IsolationLevel.REPEATABLE_READ, True
        with self.db.reading() as tx:
            edited = {**tx.library.overrides, f"{self.trigger.matcher}.sql": text}
            current = replace(self.db, folder=tx.library, now=tx.now)
            selections = list(self._selections(tx))
        trial = replace(current, folder=Library(edited))
        for selection in selections:
            with current.reading() as tx:
                self._timed(tx, selection)  # Warms the cache for both.
                ours, seconds = self._timed(tx, selection)
                result.current_seconds += seconds
                try:
                    with trial.reading() as other:
                        theirs, seconds = self._timed(other, selection)
                except psycopg.Error as error:
                    raise InvalidInput(in_file(str(file), text, error)) from None
                result.candidate_seconds += seconds
            _add_differences(result, ours, theirs)
        return result

    def _selections(self, tx: Transaction) -> Iterator[Selection]:
        tx.wait_for([self.trigger])
        batches = plan_batches(tx, live_studios(tx, self.studio_ids))
        for batch in batches:
            yield from batch.selections if self.trigger.swept else batch.selections[:1]
        if not batches:
            yield Selection([])

    def _steps(self, tx: Transaction, selection: Selection) -> dict[str, Query]:
        trigger = self.trigger
        if not trigger.swept:
            return {"matching": self._matches(tx, selection)}
        all_on = not enabled_types(tx, [trigger], selection.studio_ids)
        screen = screening(tx, selection, [trigger], [trigger.type], all_on)
        suspects = {row.studio_id: (row.suspects or {}).get(trigger.type) for row in screen.run()}
        listed = Selection.trainees({studio: ids for studio, ids in suspects.items() if ids})
        confirm = tx.query(
            "coaching/sweep/forecast", trigger, listed, injected=False, all_on=all_on
        )
        confirm.values["muted"] = False
        return {"screening": screen, "matching": confirm}

    def _matches(self, tx: Transaction, selection: Selection) -> Query:
        subjects = None if self.trigger.swept else SUBJECTS.get(self.trigger.type)
        query = tx.query("tuning/tuning#matches", self.trigger, selection, subjects=subjects)
        query.values.setdefault("client_id", None)
        return query

    def _timed(self, tx: Transaction, selection: Selection) -> tuple[dict[Any, list[Any]], float]:
        query, started = self._matches(tx, selection), time.perf_counter()
        cursor = query.run()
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
