"""What a matcher said, against what a case expects."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from spotter.coaching.library.mistakes import MATCHER_COLUMNS
from spotter.tuning.gates import filled_gate
from spotter.tuning.rule_tests.cases import Case
from spotter.tuning.rule_tests.files import Row
from spotter.tuning.rule_tests.values import as_json, moment, spell

# In the order in which they stop a trainee.
_GATES = ("ineligible", "failed_gate", "raise_gate")
_OPTIONAL = dict.fromkeys(("recovered", "due_at"))
ALWAYS_KNOWN = frozenset({"matches", "detail", *_GATES, *_OPTIONAL, *MATCHER_COLUMNS})
"""What a case may expect of any matcher. It may also name any other column that one returns."""


def verdicts(case: Case, candidates: list[Row], judged: list[Row]) -> list[Row]:
    """The matcher's rows, and one for each candidate that it has none for. Each has one gate."""
    said = {(row["client_id"], row["block"]) for row in judged}
    no_row = {"failed_gate": case.file.trigger.no_rows}
    rows = judged + [c | no_row for c in candidates if (c["client_id"], c["block"]) not in said]
    return [_with_first_gate(row) for row in rows or [{"ineligible": "deleted"}]]


def differences(case: Case, rows: list[Row]) -> list[str]:
    """Rows may come in any order: each expectation takes the row that is most like it."""
    left, lines = list(rows), []
    for place, expected in sorted(enumerate(case.expect), key=lambda each: -len(each[1])):
        name = "expect" if len(case.expect) == 1 else f"expect[{place}]"
        if not left:
            lines.append(f"{name}: no row is left for it")
            continue
        found = [list(_of_row(name, expected, row, case.now)) for row in left]
        best = min(range(len(left)), key=lambda n: len(found[n]))
        lines += found[best]
        del left[best]
    return lines + [f"a row that is not expected: {_summary(row)}" for row in left]


def expects_match(expected: Row) -> bool:
    return bool(expected.get("matches", not _named_gates(expected)))


def _with_first_gate(row: Row) -> Row:
    blank = _OPTIONAL | row | dict.fromkeys(_GATES)
    for gate in (gate for gate in _GATES if row.get(gate) is not None):
        objects = (row.get(column) for column in ("metadata", "evidence"))
        figures = {k: v for each in objects if isinstance(each, dict) for k, v in each.items()}
        text = filled_gate(str(row[gate]), row.get("threshold"), row.get("unit"), figures)
        return blank | {gate: text, "matches": False}
    return blank | {"matches": True}


def _named_gates(expected: Row) -> list[str]:
    return [gate for gate in _GATES if as_json(expected.get(gate)) is not None]


def _of_row(name: str, expected: Row, row: Row, now: datetime) -> Iterator[str]:
    gates = _named_gates(expected)
    if expects_match(expected) != row["matches"] or any(row[gate] is None for gate in gates):
        wanted = "no match" if row["matches"] else "a match"
        wanted = f"{gates[0]} {spell(expected[gates[0]])}" if gates else wanted
        yield f"{name}: expected {wanted}, but got {_verdict(row)}"
        return  # Its other columns differ only as a consequence.
    for column, value in expected.items():
        yield from _of_value(f"{name}.{column}", value, row.get(column), now)


def _of_value(place: str, expected: Any, actual: Any, now: datetime) -> Iterator[str]:
    """Of an object, only the names that are given count."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for name, value in expected.items():
            yield from _of_value(f"{place}.{name}", value, actual.get(name), now)
    elif not _is_same(expected, actual, now):
        yield f"{place}: expected {spell(expected)}, but got {spell(actual)}"


def _is_same(expected: Any, actual: Any, now: datetime) -> bool:
    if as_json(expected) == actual:
        return isinstance(expected, bool) == isinstance(actual, bool)
    if isinstance(expected, int) and isinstance(actual, str):
        return str(expected) == actual
    if isinstance(expected, date) or str(expected).startswith("now"):
        with suppress(ValueError):
            at = moment(expected, now)
            return at == moment(actual, None) or at.date().isoformat() == actual
    return False


def _verdict(row: Row) -> str:
    return next(
        (f"{gate} {spell(row[gate])}" for gate in _GATES if row[gate] is not None), "a match"
    )


def _summary(row: Row) -> str:
    block = f" in block {row['block']}" if row.get("block") else ""
    return f"{_verdict(row)} for {spell(row.get('entity') or row.get('client_id'))}{block}"
