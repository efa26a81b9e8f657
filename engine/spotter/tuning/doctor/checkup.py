"""Running the checks in order. Each has a transaction of its own, which is rolled back."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.sweep.options import SweepOptions
from spotter.coaching.sweep.replica import why_unfit
from spotter.coaching.transaction import Database, Transaction
from spotter.db import schema
from spotter.db.connection import Connection, connect, describe
from spotter.db.migrations import require_supported
from spotter.errors import SpotterError
from spotter.tuning.doctor import delivery, health, host_data, indexes, mail, texts
from spotter.tuning.doctor.findings import Finding, fault, ok, warning

Check = Callable[[Transaction], Iterable[Finding]]

# In order, each with the checks that must have found no fault before it can run.
_CHECKS: dict[str, tuple[Check, tuple[str, ...]]] = {
    "sources": (host_data.sources, ("folder",)),
    "values": (host_data.values, ("sources",)),
    "row security": (host_data.row_security, ("sources",)),
    "matchers": (host_data.matchers, ("sources", "migrations")),
    "texts": (texts.placeholders, ("folder",)),
    "indexes": (indexes.missing, ("sources",)),
    "zones": (host_data.zones, ("sources", "migrations")),
    "owners": (health.owners, ("sources", "migrations")),
    "sweeps": (health.sweeps, ("migrations",)),
    "tasks": (health.tasks, ("migrations",)),
    "transactions": (health.transactions, ()),
    "messages": (delivery.messages, ("migrations",)),
    "webhook": (delivery.item_webhook, ("migrations",)),
    "mail": (mail.waiting, ("migrations",)),
}


def examine(
    dsn: str, sql_dir: Path | None = None, now: datetime | None = None
) -> Iterator[tuple[str, Finding]]:
    """Findings as they are made, each with the name of its check. Changes nothing."""
    try:
        conn = connect(dsn)
    except SpotterError as error:
        yield "connection", fault(str(error), "Check the DSN, and that the server is up.")
        return
    with conn:
        yield from _Checkup(conn, sql_dir, now).run()
        yield "replica", _replica(conn)


def index_script(dsn: str, sql_dir: Path | None = None) -> list[str]:
    """The missing indexes, then one ANALYZE for each table: expressions need statistics."""
    statements: list[str] = []
    for check, finding in examine(dsn, sql_dir):
        if check == "indexes" and finding.level in ("skipped", "fault"):
            raise SpotterError(
                f"indexes were not checked ({finding.message}): run `spotter doctor`"
            )
        if check == "connection" and finding.level == "fault":
            raise SpotterError(finding.message)
        statements += finding.ddl
    return sorted(dict.fromkeys(statements), key=lambda text: text.startswith("ANALYZE"))


class _Checkup:
    def __init__(self, conn: Connection, sql_dir: Path | None, now: datetime | None) -> None:
        self.conn, self.sql_dir, self.now = conn, sql_dir, now
        self.folder: Library | None = None
        self.passed: set[str] = set()

    def run(self) -> Iterator[tuple[str, Finding]]:
        yield from self._check("connection", _connection)
        yield from self._check("versions", _versions)
        yield from self._check("migrations", _migrations)
        yield from self._check("folder", self._folder)
        yield from self._check("in force", self._in_force, ("folder", "migrations"))
        for name, (check, needs) in _CHECKS.items():
            if not (self.folder and self.folder.overrides):  # The rest is what `migrate` makes.
                needs = ("migrations", *needs)
            yield from self._check(name, check, needs)

    def _check(
        self, name: str, check: Check, needs: tuple[str, ...] = ()
    ) -> list[tuple[str, Finding]]:
        if unmet := [need for need in needs if need not in self.passed]:
            return [(name, Finding("skipped", f"needs the check of {unmet[0]} to pass"))]
        findings: list[Finding] = []
        try:
            db = Database(self.conn, self.folder, self.now)
            with db.reading(installed="migrations" in self.passed) as tx:
                findings += check(tx)
        except (psycopg.Error, SpotterError) as error:
            advice = "Check this role's grants, and SPOTTER_STATEMENT_TIMEOUT if it timed out."
            findings.append(fault(f"the check could not run: {describe(error)}", advice))
        if all(finding.level != "fault" for finding in findings):
            self.passed.add(name)
        return [(name, finding) for finding in findings]

    def _folder(self, tx: Transaction) -> Iterator[Finding]:
        try:
            self.folder = library = Library.load(self.sql_dir) if self.sql_dir else None
        except SpotterError as error:
            yield fault(str(error), "Correct the file.")
            return
        if library and library.overrides:
            yield ok(f"{self.sql_dir}, hash {library.hash}")
        elif self.sql_dir:
            yield warning(f"{self.sql_dir} overrides nothing", "Check --sql-dir, SPOTTER_SQL_DIR.")
        else:
            yield ok("none given: the SQL in force")

    def _in_force(self, tx: Transaction) -> Iterator[Finding]:
        if (in_force := schema.installed(tx.conn).override_hash) != tx.library.hash:
            yield warning(
                "the folder that was given differs from the SQL in force",
                "The checks below are of this folder. `spotter migrate` puts it in force.",
            )
        else:
            yield ok(f"an override folder, hash {in_force}" if in_force else "the shipped SQL")
        for type in sorted(tx.library.disabled):
            advice = f"`spotter matchers enable {type}` lets it run again."
            yield warning(f"{type} is disabled for the whole platform", advice)


def _connection(tx: Transaction) -> Iterator[Finding]:
    session = tx.query("tuning/doctor#session").row()
    yield ok(f"database {session.database}, as {session.role}")
    if session.read_only:
        yield fault("the session is read-only", "Connect to the primary, as a role that may write.")
    elif not session.may_use_temporary_tables:
        yield warning(
            "this role may not create temporary tables, so imports fail and indexes go unchecked",
            f"GRANT TEMPORARY ON DATABASE {session.database} TO {session.role};",
        )


def _replica(primary: Connection) -> Finding:
    """Outside a transaction, since waiting for the replica may need a commit on the primary."""
    try:
        options = SweepOptions()
        if not options.replica_dsn:
            return ok("none is set")
        reason = why_unfit(options.replica_dsn, primary, options.replica_wait)
    except (psycopg.Error, SpotterError) as error:
        return fault(describe(error), "No sweep runs until this is put right.")
    if reason:
        return warning(f"the replica {reason}", "Until that changes, sweeps screen on the primary.")
    return ok("it follows the primary, and has caught up")


def _versions(tx: Transaction) -> Iterator[Finding]:
    try:
        require_supported(tx.conn)
    except SpotterError as error:
        yield fault(str(error), "Move the data to such a database.")
    else:
        server = tx.conn.info.parameter_status("server_version")
        yield ok(f"Spotter {version('spotter-engine')}, PostgreSQL {server}")


def _migrations(tx: Transaction) -> Iterator[Finding]:
    try:
        schema.require_current(tx.conn)
    except SpotterError as error:
        yield fault(str(error), "No sweep or worker runs until then.")
    else:
        yield ok(f"schema version {schema.version()}")
