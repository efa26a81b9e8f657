"""What a sweep covers, and how it goes about it."""

import os
from dataclasses import dataclass, field
from datetime import datetime

from spotter.coaching.limits import Timeouts
from spotter.coaching.sweep.batches import TRAINEES_PER_BATCH
from spotter.environment import setting


@dataclass(frozen=True)
class SweepOptions:
    now: datetime | None = None
    studio_ids: list[str] | None = None
    client_id: str | None = None
    types: list[str] | None = None
    dry_run: bool = False
    no_messages: bool = False
    force: bool = False
    connections: int = field(default_factory=lambda: int(setting("SWEEP_CONNECTIONS", 2, 1, 8)))
    batch_size: int = TRAINEES_PER_BATCH
    timeouts: Timeouts = field(default_factory=Timeouts)
    patience: float | None = None
    """Seconds for which to come back to a table that is locked. By default, the lock timeout."""
    replica_dsn: str | None = field(
        default_factory=lambda: os.environ.get("SPOTTER_REPLICA_DSN"), repr=False
    )
    replica_wait: float = field(default_factory=lambda: setting("REPLICA_WAIT", 5, 0, 3600))
    """Seconds that the replica gets to catch up."""
    scheduled: bool = False
    """Then one that finds nothing, soon after another, gets no line in the log."""

    @property
    def whole(self) -> bool:
        return not (self.studio_ids or self.client_id or self.types)
