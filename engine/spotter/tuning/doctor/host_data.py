"""Checks of the sources, of what is in them, and of the matchers that read them."""

from collections.abc import Iterator

import psycopg

from spotter.coaching.install import matcher_problems, source_problems
from spotter.coaching.library import Library
from spotter.coaching.sources import SOURCES
from spotter.db.connection import Connection, atomic, describe
from spotter.tuning.doctor.findings import Finding, counted, fault, ok, warning

# Words that the matchers compare with. Nothing fails when a host spells them otherwise.
_WORDS = {
    ("clients", "status"): ["ACTIVE", "FROZEN"],
    ("subscriptions", "status"): ["ACTIVE"],
    ("programs", "status"): ["ACTIVE"],
    ("programs", "type"): ["TRAINING", "NUTRITION"],
    ("programs", "cardio_per"): ["WEEK", "WORKOUT"],
    ("technique_videos", "status"): ["PENDING"],
    ("form_templates", "type"): ["INTAKE", "CHECK_IN", "SURVEY", "PDF_SIGNATURE"],
    ("form_assignments", "status"): ["PENDING"],
}


def sources(conn: Connection, library: Library) -> Iterator[Finding]:
    problems = list(source_problems(conn, library))
    for problem in problems:
        yield fault(problem, _advice_on(problem))
    if not problems:
        yield ok(f"{len(SOURCES) - len(library.absent)} give the right columns and types")
    if library.absent:
        off = [type for type in library.catalogue if type not in library.triggers]
        yield ok(
            f"absent: {', '.join(sorted(library.absent))}; switched off: {', '.join(off) or 'none'}"
        )


def values(conn: Connection, library: Library) -> list[Finding]:
    findings = []
    for name in SOURCES:
        if name in library.absent:
            continue
        try:
            with atomic(conn):
                findings += list(_sample(conn, library, name))
        except psycopg.Error as error:
            advice = "Guard the cast or call that fails, so that odd data gives null."
            findings.append(fault(f"sources/{name}.sql: {describe(error)}", advice))
    return findings or [ok("the first 1,000 rows of each source look right")]


def matchers(conn: Connection, library: Library) -> list[Finding]:
    advice = "Correct the file. `spotter matchers render TYPE` prints it as it is run."
    faults = [fault(problem, advice) for problem in matcher_problems(conn, library)]
    return faults or [ok(f"PostgreSQL accepts all {len(library.triggers)}")]


def zones(conn: Connection, library: Library) -> list[Finding]:
    return [
        warning(
            f"{row.zone!r} is not an IANA time zone: {counted(row.uses, row.holder)}, "
            f"such as {row.id!r}" + (f" in studio {row.studio_id!r}" if row.studio_id else ""),
            "Correct it to a name such as Europe/London. Until then "
            + ("the studio's zone is used." if row.studio_id else "UTC is used."),
        )
        for row in library.statement("doctor/unknown_zones").rows(conn)
    ] or [ok("every time zone is known")]


def _advice_on(problem: str) -> str:
    if "permission denied" in problem:
        return "Grant this role USAGE on the schema and SELECT on the table."
    if "relation" in problem and "does not exist" in problem:
        return "Check the table's name and schema. If you have no such data, empty the file."
    if "is timestamp; expected timestamptz" in problem:
        return "Say which zone the column holds: column AT TIME ZONE 'UTC'."
    return "Correct the SELECT: cast the column, or give NULL::type for one you lack."


def _sample(conn: Connection, library: Library, name: str) -> Iterator[Finding]:
    columns = tuple(SOURCES[name])
    keys = tuple(key for key in ("studio_id", "id") if key in columns)
    sample = library.statement("doctor/sample", source_name=name, keys=keys).row(conn)
    if "id" in keys and sample.repeats:
        yield fault(
            f"sources/{name}.sql gives some ids more than once",
            "Look for a join that multiplies rows. An id must be unique within its studio.",
        )
    for (source, column), words in _WORDS.items():
        if source != name:
            continue
        statement = library.statement("doctor/words", source_name=name, column=column)
        # It is normal for nothing to be pending, or for no program to have cardio.
        essential = words[0] in ("ACTIVE", "TRAINING")
        if strays := statement.value(conn, words=words, essential=essential):
            yield warning(
                f"{name}.{column} holds {', '.join(map(repr, strays))}, "
                f"where matchers look for {' or '.join(words)}",
                f"Translate the values with CASE in sources/{name}.sql.",
            )
