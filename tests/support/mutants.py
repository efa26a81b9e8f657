"""Breaks each gate of each shipped matcher in turn, and checks that its rule tests then fail.

    python -m tests.support.mutants [TYPE ...]

A gate is any condition after a WHEN or a WHERE: in a matcher, or in a fragment or fact that it
uses. A mutant removes a gate or one of its terms, or moves a boundary. It exits 1 if one survives.
"""

import re
import sys
from dataclasses import dataclass, replace
from unittest.mock import patch

import jinja2

from spotter.app.install import migrate
from spotter.coaching.library import Library
from spotter.coaching.transaction import Database
from spotter.db.connection import connect
from spotter.db.templates import SQL_ROOT
from spotter.tuning.rule_tests.running import Suite
from testbed.server import Server

# Changes that alter no result, by file.
EQUIVALENT = {
    # The count is null or positive, and only spares the look-up that finds the same videos.
    "matchers/technique_video.sql": {
        "c.pending_videos > 0 => TRUE",
        "c.pending_videos > 0 => c.pending_videos >= 0",
        "c.pending_videos > 0 => c.pending_videos > 0 - 1",
    },
}

_NOT_CODE = re.compile(r"--.*|\{#[\s\S]*?#\}|\{%[\s\S]*?%\}|\{\{.*?\}\}|'[^']*'")
_MARKS = re.compile(r"[()]|\b(?:CASE|END|BETWEEN|AND|OR|THEN|ORDER|GROUP|LIMIT|OFFSET)\b|\Z")
_OPERATORS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_TIMES = r"\b\w+\.(?:cutoff|now|\w+_start|starts_at|recent_from)\b"


@dataclass(frozen=True)
class Mutant:
    file: str
    start: int
    end: int
    new: str

    @property
    def original(self):
        return (SQL_ROOT / self.file).read_text()

    @property
    def text(self):
        return self.original[: self.start] + self.new + self.original[self.end :]

    @property
    def change(self):
        return f"{' '.join(self.original[self.start : self.end].split())} => {self.new}"

    def __str__(self):
        return f"{self.file}:{self.original.count(chr(10), 0, self.start) + 1}: {self.change}"


def mutants_of(file):
    text = (SQL_ROOT / file).read_text()
    code = _NOT_CODE.sub(_blanked, text)
    changes = []
    for keyword in re.finditer(r"\b(WHEN|WHERE)\s+", code):
        terms, joined_by = _terms(code, keyword.end())
        whole = terms[0][0], terms[-1][1]
        if keyword[1] == "WHEN":
            changes.append((*whole, "NULL"))
            if re.match(
                r"\s*THEN NULL", code[whole[1] :]
            ):  # It lets through, and ELSE is the gate.
                changes.append((*whole, "TRUE"))
        if keyword[1] == "WHERE" or len(terms) > 1:
            changes += [(*term, "FALSE" if joined_by == "OR" else "TRUE") for term in terms]
        for start, end in terms:
            changes += [(start, end, new) for new in _moved(text[start:end], code[start:end])]
    for days in re.finditer(r"\d+(?= \* interval)", code):
        changes += [(*days.span(), str(int(days[0]) + step)) for step in (-1, 1)]
    # The gates that a fragment gives, as each matcher calls for them.
    for call in re.finditer(r"\{\{ unless_clock_ran\(.*, '(.*)'\) \}\}", text):
        changes.append((*call.span(), ""))
        changes += [(*call.span(1), f"{call[1]} {sign} make_interval(secs => 1)") for sign in "-+"]
    changes += [(*call.span(), "NULL") for call in re.finditer(r"\{\{ \S+_gate\(\) \}\}", text)]
    return [Mutant(file, *change) for change in dict.fromkeys(changes)]


def _blanked(found):
    """Keeps each offset, and leaves a mark where there was a value."""
    return (" " if found[0].startswith(("--", "{#", "{%")) else "_") * len(found[0])


def _terms(code, start):
    """The spans between the ANDs or ORs of the condition that begins at `start`."""
    terms, depth, joined_by, in_between = [], 0, None, False
    for mark in _MARKS.finditer(code, start):
        depth += (mark[0] in ("(", "CASE")) - (mark[0] in (")", "END"))
        if depth > 0 or (depth == 0 and mark[0] in (")", "END")):
            continue
        if mark[0] == "BETWEEN" or (in_between and mark[0] == "AND"):
            in_between = not in_between
            continue
        term = code[start : mark.start()]
        terms.append((mark.start() - len(term.lstrip()), start + len(term.rstrip())))
        if mark[0] not in ("AND", "OR"):
            break
        start, joined_by = mark.end(), mark[0]
    return terms, joined_by


def _moved(term, code):
    """The term with one of its boundaries moved, in each way."""
    steps = [
        (r"(?<= )[<>]=?(?= )", lambda old: [_OPERATORS[old]]),
        (r"(?<= )[<>]=? \d+\b", lambda old: [f"{old} {sign} 1" for sign in "-+"]),
        (r"\bc\.(?:threshold|today)\b", lambda old: [f"({old} {sign} 1)" for sign in "-+"]),
        (_TIMES, lambda old: [f"({old} {sign} interval '1 second')" for sign in "-+"]),
    ]
    for pattern, alternatives in steps:
        for found in re.finditer(pattern, code):
            for new in alternatives(found[0]):
                yield term[: found.start()] + new + term[found.end() :]


def readers():
    """Each file that has gates, with the types whose tests must notice a change to it."""
    library, found = Library.load(None), {}
    for type, trigger in library.types.items():
        matcher = f"{trigger.matcher}.sql"
        fragments = re.findall(r"matchers/fragments/\w+\.sql", (SQL_ROOT / matcher).read_text())
        facts = [f"facts/{name}.sql" for names in library.facts_of(trigger) for name in names]
        for file in (matcher, *fragments, *facts):
            found.setdefault(file, []).append(type)
    return found


def is_caught(db, suite, mutant, types):
    """By a difference. A mutant that cannot even run would show nothing about the tests."""
    library = Library({mutant.file: mutant.text}).on_given_rows(suite.columns)
    cases = [case for case in suite.cases if case.file.trigger.type in types]
    errors = []
    for result in replace(suite, library=library, cases=cases).run(db):
        if result.differences:
            return True
        errors.append(result.error)
    assert not all(errors), f"{mutant} does not run: {errors[0]}"
    return any(errors)


def survivors(db, only=()):
    """Returns how many mutants were tried, and those that no test noticed."""
    suite, compiled, compile = Suite.load(db, None), {}, jinja2.Environment.compile
    assert all(result.passed for result in suite.run(db)), "the tests fail as they are"

    def compile_once(environment, source, name, *rest):
        if (source, name) not in compiled:
            compiled[source, name] = compile(environment, source, name, *rest)
        return compiled[source, name]

    tried = [
        (mutant, types)
        for file, types in readers().items()
        if not only or set(only) & set(types)
        for mutant in mutants_of(file)
    ]
    with patch.object(jinja2.Environment, "compile", compile_once):
        return len(tried), [m for m, types in tried if not is_caught(db, suite, m, types)]


def main(only):
    with Server() as server, connect(server.conninfo()) as conn:
        migrate(conn)
        tried, alive = survivors(Database(conn), [type.upper() for type in only])
    missed = [each for each in alive if each.change not in EQUIVALENT.get(each.file, ())]
    for mutant in missed:
        print(f"SURVIVED {mutant}")
    print(
        f"{tried} mutants: {tried - len(alive)} caught, "
        f"{len(alive) - len(missed)} that alter no result, {len(missed)} survived."
    )
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
