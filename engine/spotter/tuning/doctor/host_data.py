"""Checks of the sources, of what is in them, and of the matchers that read them."""

import re
from collections.abc import Iterator

import psycopg

from spotter.coaching.install import matcher_problems, source_columns, source_problems
from spotter.coaching.transaction import Transaction
from spotter.db.connection import atomic, describe
from spotter.tuning.doctor.findings import Finding, fault, ok, warning
from spotter.wording import counted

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
_MOVING_ANCHOR = re.compile(
    r"\b(\w+\.(?:now|cutoff)|now\(\)|current_timestamp)(?:::\w+)?\s+(?:AS\s+)?anchor\b",
    re.IGNORECASE,
)


def sources(tx: Transaction) -> Iterator[Finding]:
    problems = list(source_problems(tx))
    for problem in problems:
        yield fault(problem, _advice_on(problem))
    if not problems:
        yield ok(f"{len(tx.library.sources)} give the right columns and types")
    for name in tx.library.further_sources:
        if not tx.library.readers(name):
            yield warning(
                f"nothing reads sources/{name}.sql, and no shipped source has that name",
                f"Correct its name, or read it in a matcher as {{{{ source('{name}') }}}}.",
            )
    if tx.library.absent:
        off = [
            type
            for type in tx.library.catalogue
            if type not in {*tx.library.triggers, *tx.library.disabled}
        ]
        yield ok(
            f"absent: {', '.join(sorted(tx.library.absent))}; "
            f"switched off: {', '.join(off) or 'none'}"
        )


def values(tx: Transaction) -> list[Finding]:
    findings = []
    for name in tx.library.sources:
        try:
            with atomic(tx.conn):
                findings += list(_sample(tx, name))
        except psycopg.Error as error:
            advice = "Guard the cast or call that fails, so that odd data gives null."
            findings.append(fault(f"sources/{name}.sql: {describe(error)}", advice))
    return findings or [ok("the first 1,000 rows of each source look right")]


def row_security(tx: Transaction) -> list[Finding]:
    for name in tx.library.sources:  # Their tables are found by their locks.
        source_columns(tx, name)
    return [
        warning(
            f"row-level security on {row.name} may hide rows, whose items would then close",
            f"CREATE POLICY spotter ON {row.name} FOR SELECT TO {row.role} USING (true);",
        )
        for row in tx.query("tuning/doctor#row_security").rows()
    ] or [ok("no policy hides a row")]


def matchers(tx: Transaction) -> list[Finding]:
    advice = "Correct the file. `spotter matchers render TYPE` prints it as it is run."
    findings = [fault(problem, advice) for problem in matcher_problems(tx)]
    findings += [
        warning(
            f"{trigger.matcher}.sql has {found[1]} as its anchor, so a closed item comes back",
            "Give the time of the fact that the match rests on, which stays the same as it lasts.",
        )
        for trigger in tx.library.swept
        if (found := _MOVING_ANCHOR.search(re.sub("--.*", "", tx.library.written_out(trigger))))
    ]
    return findings or [ok(f"PostgreSQL accepts all {len(tx.library.triggers)}")]


def zones(tx: Transaction) -> list[Finding]:
    stale = tx.query("tuning/doctor#stale_zones").value()
    lost = f"Spotter's list has {counted(len(stale), 'zone')} that this server lacks: {stale[:3]}"
    advice = "Install the server's full time zone data. The next sweep brings the list up to date."
    return ([warning(lost, advice)] if stale else []) + [
        warning(
            f"{row.zone!r} is not a time zone that this server knows: "
            f"{counted(row.uses, row.holder)}, "
            f"such as {row.id!r}" + (f" in studio {row.studio_id!r}" if row.studio_id else ""),
            "Correct it to a name such as Europe/London. Until then "
            + ("the studio's zone is used." if row.studio_id else "UTC is used."),
        )
        for row in tx.query("tuning/doctor#unknown_zones").rows(stale=stale)
    ] or [ok("every time zone is known")]


def _advice_on(problem: str) -> str:
    if "permission denied" in problem:
        return "Grant this role USAGE on the schema and SELECT on the table."
    if "relation" in problem and "does not exist" in problem:
        return "Check the table's name and schema. If you have no such data, empty the file."
    if "is timestamp; expected timestamptz" in problem:
        return "Say which zone the column holds: column AT TIME ZONE 'UTC'."
    return "Correct the SELECT: cast the column, or give NULL::type for one you lack."


def _sample(tx: Transaction, name: str) -> Iterator[Finding]:
    columns = [column.name for column in source_columns(tx, name)]
    keys = tuple(key for key in ("studio_id", "id") if key in columns)
    sample = tx.query("tuning/doctor#sample", name=name, keys=keys).row()
    if "id" in keys and sample.repeats:
        yield fault(
            f"sources/{name}.sql gives some ids more than once",
            "Look for a join that multiplies rows. An id must be unique within its studio.",
        )
    for (source, column), words in _WORDS.items():
        if source != name:
            continue
        statement = tx.query("tuning/doctor#words", name=name, column=column)
        # It is normal for nothing to be pending, or for no program to have cardio.
        essential = words[0] in ("ACTIVE", "TRAINING")
        if strays := statement.value(words=words, essential=essential):
            yield warning(
                f"{name}.{column} holds {', '.join(map(repr, strays))}, "
                f"where matchers look for {' or '.join(words)}",
                f"Translate the values with CASE in sources/{name}.sql.",
            )
