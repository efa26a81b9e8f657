"""Someone who edits a matcher and rolls out an upgrade, by the manual's steps."""

from collections.abc import Iterator
from pathlib import Path

from spotter.db.connection import Connection
from spotter.db.templates import SQL_ROOT
from testbed.chaos.services import Services
from testbed.processes import Cli
from testbed.versions import OtherVersion

_MATCHER = "matchers/inactive.sql"


class Operator:
    def __init__(self, dsn: str, folder: Path, services: Services) -> None:
        self._cli, self._folder, self._services = Cli(dsn), folder, services
        self._edits = 0
        self._version: dict[str, str] = {}

    def edit_a_matcher(self) -> None:
        """It matches the same trainees, and puts the edit's number in their evidence."""
        self._edits += 1
        text = (SQL_ROOT / _MATCHER).read_text("utf-8")
        path = self._folder / "overrides" / _MATCHER
        path.parent.mkdir(parents=True, exist_ok=True)
        numbered = f" || jsonb_build_object('edit', {self._edits}) AS evidence"
        path.write_text(text.replace(" AS evidence", numbered), "utf-8")
        self._cli("migrate", "--sql-dir", self._folder / "overrides", env=self._version)

    def upgrade(self) -> None:
        """The steps of docs/how-to/upgrade.md. The back end stays on the old version throughout."""
        version = OtherVersion(self._folder / "next")
        version.widen_the_inbox()
        self._version = version.environment
        self._cli("migrate", env=self._version)
        self._services.replace_all(self._version)

    def add_a_witness(self, conn: Connection) -> None:
        """An inactive trainee, whose item will show which matcher the services are using."""
        conn.execute("""
            INSERT INTO spotter_source.clients (studio_id, id, first_name, created_at)
            VALUES ('demo2', 'witness', 'Witness', now() - interval '30 days')""")

    def problems(self, conn: Connection) -> Iterator[str]:
        query = """SELECT coalesce((evidence ->> 'edit')::int, 0) FROM spotter.inbox
            WHERE client_id = 'witness' AND type = 'INACTIVE'"""
        if (used := conn.execute(query).fetchall()) != [(self._edits,)]:
            yield f"the last sweep should have used edit {self._edits} of the matcher, not {used}"
