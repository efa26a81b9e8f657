"""What a layer gives a worker so that it delivers an outbox. `worker/courier.py` does the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from spotter.db.connection import Connection
from spotter.runtime.sending.sender import Sender


@dataclass(frozen=True, eq=False, slots=True)
class Parcel:
    """One thing to send, claimed by this worker."""

    tenant: str
    """Whose it is. Tenants take turns."""
    key: Mapping[str, Any]
    """What the outbox needs to find it, and to know that this claim still holds."""
    content: Any
    attempts: int
    urgent: bool
    leased_at: float
    """By `time.monotonic`, no later than the start of its lease."""


@dataclass(frozen=True, eq=False, slots=True)
class Outcome:
    parcel: Parcel
    result: Literal["sent", "retry", "failed", "untried"]
    error: str | None = None
    retry_in: float | None = None
    rest: float = 0
    """Seconds for which no worker may send anything on this route."""


@dataclass(frozen=True)
class Wish:
    room: int
    held: Mapping[str, int]
    """How many parcels of each tenant this worker has."""
    lease: float
    now: datetime | None


Claimer = Callable[[Connection, Wish], Sequence[Parcel] | None]
"""Claims what may go now, in order. None means nothing is due; no parcels means look again."""


class Contended(Exception):
    """Raised by a claimer if other workers are claiming from all that is due."""


class Outbox(Protocol):
    """Each call gets an autocommit connection."""

    @property
    def claimers(self) -> Sequence[Claimer]:
        """Each runs in a thread of its own, so that a slow one holds up no other."""

    def renew(self, conn: Connection, parcels: Sequence[Parcel], lease: float) -> None: ...

    def rest(self, conn: Connection, seconds: float, now: datetime | None) -> None: ...

    def record(
        self, conn: Connection, outcomes: Sequence[Outcome], now: datetime | None, flush: bool
    ) -> Sequence[Outcome]:
        """Returns those whose rows were locked. Only with `flush` need it wait for the disk."""


@dataclass(frozen=True)
class Route:
    name: str
    outbox: Outbox
    sender: Sender
