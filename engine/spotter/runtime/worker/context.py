"""What a worker's threads and tasks share."""

from typing import Any

from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.worker.connections import Pool
from spotter.runtime.worker.logs import Troubles
from spotter.runtime.worker.options import Options


class Context:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.pool = Pool(options.dsn)
        self.app_pool = Pool(options.dsn)
        """For apps' own SQL, so that nothing it leaves in a session can reach the engine's."""
        self.troubles = Troubles()
        self.limits: Any = None
        self.stamp: str | None = None
        """Marks the installation that was last found to match this code."""

    def require_current(self, conn: Connection) -> None:
        """Cheap enough for every claim: versions are compared only after a `migrate` wrote."""
        if (stamp := sql("runtime/worker#stamp").value(conn)) != self.stamp:
            schema.require_current(conn)
            self.stamp = stamp

    def close(self) -> None:
        self.pool.close()
        self.app_pool.close()
