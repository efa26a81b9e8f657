"""A kind of task, and a claimed batch of that kind."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from spotter.runtime.worker.context import Context
from spotter.runtime.worker.options import Options


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of task that this worker can run."""

    owner: str
    identifier: str
    handler: Callable[[Any], Any]
    executor: Mapping[str, Any]
    """Its `executorMetadata`."""
    concurrency: int
    timeout: float | None
    exclusive: bool = False
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    siblings: Collection[str] = ()
    """The tasks that its owner declares."""
    retry_backoff: float | None = None
    never_gives_up: bool = False


@dataclass(eq=False)
class Lease:
    """One claimed batch."""

    id: int
    kind: Kind
    context: Context
    unsettled: int
    """Its tasks whose outcome is not yet recorded."""

    @property
    def options(self) -> Options:
        return self.context.options
