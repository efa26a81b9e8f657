"""A file's cases, each complete: with what it inherits, and with all that its rows leave out."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from spotter.coaching.events.functions import SUBJECTS
from spotter.coaching.library import Library
from spotter.coaching.library.given_rows import Columns
from spotter.coaching.settings.automation import Automation
from spotter.coaching.settings.parsing import parse_settings
from spotter.errors import InvalidInput, Problem, Steps
from spotter.tuning.rule_tests.files import CaseFile, Event, Part, Row
from spotter.tuning.rule_tests.values import as_json, for_column, moment

MAX_COPIES = 10_000

_LONG_AGO = "now - 365 days"
# For the columns that may not be null. An id is worked out, and any other column is null.
_DEFAULTS: dict[str, Row] = {
    "studios": {"name": "Studio", "locale": "en"},
    "coaches": {"name": "Coach", "is_owner": False, "active": True, "created_at": _LONG_AGO},
    "clients": {"first_name": "Trainee", "status": "ACTIVE", "created_at": _LONG_AGO},
    "client_coaches": {"coach_id": "coaches_1", "assigned_at": _LONG_AGO},
    "subscriptions": {
        "plan_id": "p1",
        "status": "ACTIVE",
        "starts_at": _LONG_AGO,
        "created_at": _LONG_AGO,
    },
    "programs": {"type": "TRAINING", "status": "ACTIVE", "is_file": False, "updated_at": _LONG_AGO},
    "meal_logs": {"consumed_at": _LONG_AGO},
    "technique_videos": {
        "status": "PENDING",
        "url": "https://example.com",
        "created_at": _LONG_AGO,
    },
    "form_templates": {"name": "Form", "type": "CHECK_IN", "fields": []},
    "form_assignments": {"status": "PENDING"},
    "form_responses": {"answers": {}, "submitted_at": _LONG_AGO},
}
# A column that names a row of another source names the first, which exists even if none is given.
_REFERENCES = {"studio_id": "studios", "client_id": "clients", "form_template_id": "form_templates"}


@dataclass
class Case:
    file: CaseFile
    name: str | None
    now: datetime
    automation: Automation
    rows: dict[str, list[Row]]
    """By source. A trainee's row may also have `resumed_at`."""
    event: Row | None
    expect: list[Row]
    expect_at: Steps

    @property
    def trainees(self) -> list[Row]:
        """Those of the first studio. Any other is there only to be ignored."""
        studio_id = self.automation.studio_id
        return [row for row in self.rows["clients"] if row["studio_id"] == studio_id]


@dataclass
class Completion:
    """Completes the cases of one file, and gathers what is wrong with them."""

    file: CaseFile
    library: Library
    columns: Columns
    problems: list[Problem] = field(default_factory=list)
    cells: list[tuple[Steps, str, Any]] = field(default_factory=list)
    """Each value that was written, after its place and its column's type."""

    def cases(self) -> Iterator[Case]:
        document = self.file.document
        for name, part in document.case.items() or [(None, Part())]:
            places = {(): document} | ({} if name is None else {("case", name): part})
            if case := self._case(name, places):
                yield case

    def _case(self, name: str | None, parts: dict[Any, Part]) -> Case | None:
        def latest(field: str) -> tuple[Steps, Any]:
            given = [(at, v) for at, p in parts.items() if (v := getattr(p, field)) is not None]
            at, value = given[-1] if given else ([*parts][-1], None)
            if value is None and field != "event":
                self.problems.append(Problem((*at, field), "is required"))
            return (*at, field), value

        def by_key(field: str) -> dict[str, tuple[Steps, Any]]:
            return {
                key: ((*at, field, key), value)
                for at, part in parts.items()
                for key, value in getattr(part, field).items()
            }

        (at, written), (expect_at, expect), now = latest("now"), latest("expect"), None
        if expect == []:
            self.problems.append(
                Problem(expect_at, "is empty: for no match, say `matches = false`")
            )
        for row in expect or ():
            if not isinstance(row.get("matches", True), bool):
                self.problems.append(Problem((*expect_at, "matches"), "must be true or false"))
        with self._noting(at):
            now = None if written is None else moment(written, None)
        if now is None:
            return None
        rows = self._all_rows(by_key("rows"), now)
        if not any(row["studio_id"] == rows["studios"][0]["id"] for row in rows["clients"]):
            place = by_key("rows").get("clients", ((), None))[0]
            self.problems.append(Problem(place, "none of them is in the first studio"))
        automation = self._automation(by_key("settings"), str(rows["studios"][0]["id"]))
        event = self._event(*latest("event"), rows)
        if automation is None:
            return None
        return Case(self.file, name, now, automation, rows, event, expect, expect_at)

    def _all_rows(self, given: dict[str, tuple[Steps, Any]], now: datetime) -> dict[str, list[Row]]:
        for source in given.keys() - self.columns.keys():
            self.problems.append(Problem(given[source][0], no_such("source", source, self.columns)))
        always = [*_REFERENCES.values(), *filter(None, [SUBJECTS.get(self.file.trigger.type)])]
        rows: dict[str, list[Row]] = {}
        for source in dict.fromkeys([*always, *self.columns]):
            at, written = given.get(source, ((), []))
            firsts = {key: rows[of][0]["id"] for key, of in _REFERENCES.items() if of in rows}
            rows[source] = []
            for place, row in enumerate(written or [{}] * (source in always)):
                rows[source] += self._copies(source, row, (*at, place), firsts, now)
            for number, row in enumerate(rows[source], 1):
                if self.columns[source].get("id") in ("text", "character varying"):
                    row.setdefault("id", f"{source}_{number}")
                elif self.columns[source].get("id") in ("smallint", "integer", "bigint"):
                    row.setdefault("id", number)
        return rows

    def _copies(self, source: str, row: Row, at: Steps, firsts: Row, now: datetime) -> list[Row]:
        kinds = {"copies": "integer", **self.columns[source]}
        if source == "clients":
            kinds["resumed_at"] = "timestamptz"
        complete = {key: id for key, id in firsts.items() if key in kinds}
        for column, value in (_DEFAULTS.get(source, {}) | row).items():
            with self._noting((*at, column)):
                if column not in kinds:
                    raise ValueError(no_such("column", column, self.columns[source]))
                complete[column] = for_column(value, kinds[column], now)
                if column in row:
                    self.cells.append(((*at, column), kinds[column], complete[column]))
        copies = 1 if "copies" in self.columns[source] else complete.pop("copies", 1)
        if not isinstance(copies, int) or not 1 <= copies <= MAX_COPIES:
            self.problems.append(Problem((*at, "copies"), f"must be from 1 to {MAX_COPIES}"))
            copies = 1
        return [dict(complete) for _ in range(copies)]

    def _automation(self, given: dict[str, tuple[Steps, Any]], studio_id: str) -> Automation | None:
        settings = {key: as_json(value) for key, (_, value) in given.items()}
        document = settings | {"studioId": studio_id, "type": self.file.trigger.type}
        try:
            return parse_settings(document, self.library)[()]
        except InvalidInput as error:
            for problem in error.problems:
                key, *rest = problem.path or ("",)
                at = given[key][0] if isinstance(key, str) and key in given else ("settings", key)
                self.problems.append(Problem((*at, *rest), problem.message))
            return None

    def _event(self, at: Steps, given: Event | None, rows: dict[str, list[Row]]) -> Row | None:
        trigger, event = self.file.trigger, given or Event()
        if not trigger.custom_event and given:
            self.problems.append(Problem(at, f"is only for a custom event, unlike {trigger.type}"))
        if trigger.swept:
            return None
        subject = rows[SUBJECTS[trigger.type]][0]["id"] if trigger.type in SUBJECTS else "event_1"
        return {**as_json(event.model_dump()), "entity": event.entity or str(subject)}

    @contextmanager
    def _noting(self, at: Steps) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.problems.append(Problem(at, str(error)))


def no_such(noun: str, name: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(name, known, n=1):
        return f"no such {noun}; is it {close[0]}?"
    return f"no such {noun}; the {noun}s are {', '.join(known)}"
