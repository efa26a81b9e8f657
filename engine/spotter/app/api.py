"""The public Python API."""

from pathlib import Path

from spotter.app.coaching_api import CoachingApi
from spotter.app.core_tasks_api import CoreTasksApi
from spotter.app.reading_api import ReadingApi
from spotter.app.runtime_api import RuntimeApi
from spotter.coaching.library import Library


class Spotter(CoachingApi, CoreTasksApi, ReadingApi, RuntimeApi):
    """Safe to share between threads. Methods that take a connection join its transaction."""

    def __init__(self, sql_dir: Path | str | None = None) -> None:
        self.sql_dir = None if sql_dir is None else Path(sql_dir)
        self.folder = Library.load(self.sql_dir) if self.sql_dir else None
