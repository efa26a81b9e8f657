"""Running cases. Each is one read-only statement, in which its rows stand in for the sources."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psycopg

from spotter.coaching.install import source_columns
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.given_rows import Columns, given_rows
from spotter.coaching.library.mistakes import in_file
from spotter.coaching.library.sources import SOURCES
from spotter.coaching.limits import change_settings
from spotter.coaching.selection import Selection
from spotter.coaching.settings.rows import SettingsRows
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import atomic, describe
from spotter.errors import InvalidInput, Problem
from spotter.tuning.rule_tests.cases import Case, Completion, no_such
from spotter.tuning.rule_tests.comparing import ALWAYS_KNOWN, differences, verdicts
from spotter.tuning.rule_tests.files import read_files, refuse


@dataclass(frozen=True)
class Result:
    file: str
    type: str
    case: str | None
    differences: list[str]
    error: str | None = None
    """Why PostgreSQL could not run the matcher."""

    @property
    def passed(self) -> bool:
        return not (self.differences or self.error)


@dataclass(frozen=True)
class Suite:
    library: Library
    columns: Columns
    cases: list[Case]

    @classmethod
    def load(cls, db: Database, folder: Path | None, only: Sequence[str] = ()) -> "Suite":
        """Refuses every mistake in every file at once."""
        with db.reading() as tx:
            files = read_files(tx.library, folder, only)
            named = {n for f in files for n in f.given_sources | tx.library.reads(f.trigger)}
            further = (named & {*tx.library.sources, *tx.library.absent}) - SOURCES.keys()
            columns = SOURCES | {name: _columns_of(tx, name) for name in sorted(further)}
            library = tx.library.on_given_rows(columns)
            cases: list[Case] = []
            problems: list[str] = []
            for file in files:
                completion = Completion(file, library, columns)
                cases += completion.cases()
                found = [*completion.problems, *_misfits(tx, completion)]
                problems += [file.locate(each.path, each.message) for each in found]
        refuse(problems)
        with replace(db, folder=library).reading() as tx:
            refuse([*_unknown_names(tx, cases)])
        return cls(library, columns, cases)

    @property
    def untested(self) -> list[TriggerType]:
        """The types that have a matcher of their own, and no case."""
        tested = {case.file.trigger.type for case in self.cases}
        return [
            trigger
            for trigger in self.library.catalogue.values()
            if trigger.type not in tested and f"{trigger.matcher}.sql" in self.library.overrides
        ]

    def run(self, db: Database) -> Iterator[Result]:
        with replace(db, folder=self.library).reading() as tx:
            # A type's cases share one plan, which takes far longer to make than to run.
            change_settings(tx.conn, {"plan_cache_mode": "force_generic_plan"})
            for case in self.cases:
                result = Result(case.file.name, case.file.trigger.type, case.name, [])
                try:
                    with atomic(tx.conn):
                        found = _judge(tx, case)
                except psycopg.Error as error:
                    if tx.conn.closed:
                        raise
                    file = f"{case.file.trigger.matcher}.sql"
                    said = in_file(file, self.library.overrides.get(file, ""), error)
                    result = replace(result, error=said)
                else:
                    rows = verdicts(case, found.candidates, found.judged)
                    result.differences.extend(differences(case, rows))
                yield result


def _unknown_names(tx: Transaction, cases: Sequence[Case]) -> Iterator[str]:
    """What the cases expect, and their matcher has no column for."""
    known: dict[TriggerType, list[str]] = {}
    for case in cases:
        trigger = case.file.trigger
        for name in [name for row in case.expect for name in row if name not in ALWAYS_KNOWN]:
            if trigger not in known:
                known[trigger] = []
                with suppress(psycopg.Error), atomic(tx.conn):  # The run reports it.
                    known[trigger] = sorted({*ALWAYS_KNOWN, *_judge(tx, case).example})
            if known[trigger] and name not in known[trigger]:
                cause = no_such("column", name, known[trigger])
                yield case.file.locate((*case.expect_at, name), cause)


def _judge(tx: Transaction, case: Case) -> Any:
    studio_id, event = case.automation.studio_id, case.event
    selection = Selection.subjects(
        [
            SimpleNamespace(
                studio_id=studio_id, client_id=str(row["id"]), subject_id=event and event["entity"]
            )
            for row in (case.trainees[:1] if event else case.trainees)
        ]
    )
    returns = [
        {"studio_id": studio_id, "client_id": row["id"], "returned_at": row.get("resumed_at")}
        for row in case.trainees
    ]
    return tx.query("tuning/rule_tests#judge", case.file.trigger, selection).row(
        **SettingsRows.of([case.automation], {}, tx.library).binds,
        **given_rows(case.rows, absences=returns),
        now=case.now,
        event=json.dumps(event or {}),
    )


def _columns_of(tx: Transaction, source: str) -> dict[str, str]:
    """Only the database knows those of a further source."""
    file = f"sources/{source}.sql"
    if source in tx.library.absent:
        raise InvalidInput(f"{file} holds no statement, so a test cannot know its columns")
    try:
        described = source_columns(tx, source)
    except psycopg.Error as error:
        raise InvalidInput(f"{file}: {describe(error)}. A test needs its columns") from None
    kinds = tx.query("tuning/rule_tests#type_names").value(oids=[c.type_code for c in described])
    return dict(zip((column.name for column in described), kinds, strict=True))


def _misfits(tx: Transaction, completion: Completion) -> Iterator[Problem]:
    """The values that PostgreSQL will not take as their column's type."""

    def refusal(kind: str, values: list[Any]) -> str | None:
        try:
            with atomic(tx.conn):
                cast = tx.query("tuning/rule_tests#cast", kind=kind)
                cast.run(values=json.dumps([{"value": value} for value in values]))
        except (psycopg.DataError, psycopg.IntegrityError) as error:
            return describe(error)
        return None

    by_kind = defaultdict(list)
    for at, kind, value in completion.cells:
        by_kind[kind].append((at, value))
    for kind, cells in by_kind.items():
        if refusal(kind, [value for _, value in cells]):
            yield from (Problem(at, why) for at, value in cells if (why := refusal(kind, [value])))
