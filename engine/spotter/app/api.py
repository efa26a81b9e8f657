"""The public Python API."""

from pathlib import Path

from spotter.app import emptying
from spotter.app.any_connection import method, on_any_connection
from spotter.app.coaching_api import CoachingApi
from spotter.app.core_tasks_api import CoreTasksApi
from spotter.app.inbox_api import InboxApi
from spotter.app.reading_api import ReadingApi
from spotter.app.runtime_api import RuntimeApi
from spotter.coaching.library import Library
from spotter.db.connection import connect
from spotter.errors import InvalidInput


@on_any_connection
class Spotter(CoachingApi, CoreTasksApi, InboxApi, ReadingApi, RuntimeApi):
    """Safe to share between threads. Methods that take a connection join its transaction."""

    empty_tables = method(emptying.empty_tables)

    def __init__(self, sql_dir: Path | str | None = None) -> None:
        self.sql_dir = None if sql_dir is None else Path(sql_dir)
        self.folder = Library.load(self.sql_dir) if self.sql_dir else None

    def migrate(
        self,
        dsn: str,
        *,
        shipped: bool = False,
        force: bool = False,
        downgrade: bool = False,
        wait: float = 300,
    ) -> list[str]:
        """`spotter migrate`, with this object's override folder. Returns the migrations applied."""
        from spotter.app.install import migrate

        if shipped and self.sql_dir:
            raise InvalidInput("`shipped` takes no override folder: use a plain Spotter()")
        with connect(dsn) as conn:
            return migrate(
                conn, self.sql_dir, shipped=shipped, force=force, downgrade=downgrade, wait=wait
            )
