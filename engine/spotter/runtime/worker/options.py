"""A worker's settings."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

from spotter.errors import InvalidInput


def new_worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}:{uuid4().hex[:8]}"


@dataclass(frozen=True)
class Options:
    dsn: str = field(repr=False)
    apps: Sequence[Path | str] = ()
    concurrency: int = 10
    """How many tasks of one kind an app may have running in this process."""
    drain: bool = False
    now: datetime | None = None
    schedules: bool = False
    lease: float = 30
    """Seconds of silence after which this worker's tasks are given to another."""
    grace: float = 8
    """Seconds that running tasks get to finish at shutdown."""
    retention: timedelta = timedelta(days=30)
    docker: str = "docker"
    name: str = field(default_factory=new_worker_name)
    isolated: bool = False
    """Run only tasks that lost a lease, one at a time."""

    def __post_init__(self) -> None:
        if self.concurrency < 1 or not self.lease > 0:
            raise InvalidInput("the concurrency and the lease must be above 0")
        if self.now is not None and self.now.utcoffset() is None:
            raise InvalidInput("`now` needs a time zone")
