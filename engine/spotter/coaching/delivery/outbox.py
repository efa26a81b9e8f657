"""What the two outboxes, of messages and of item webhooks, do alike."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any
from uuid import uuid4

import orjson

from spotter.coaching.limits import Timeouts
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import Connection
from spotter.db.statement import Statement
from spotter.db.templates import sql
from spotter.runtime.payloads import dumps
from spotter.runtime.sending.route import Outcome, Parcel, Wish

_DETOURS = ("enable_sort", "enable_incremental_sort", "enable_bitmapscan", "enable_seqscan")


def planning(by_index: bool) -> dict[str, str]:
    """Settings. A claim reads only the front of an index, however wrong the statistics are."""
    return dict.fromkeys(_DETOURS, "off" if by_index else "on")


@dataclass(frozen=True)
class ClaimTimeouts(Timeouts):
    """Other workers wait for the studios that a claim holds, so a frozen process must let go."""

    def settings(self) -> dict[str, str]:
        return super().settings() | (self.while_held(own=True) or {}) | planning(by_index=True)


class StudioOutbox:
    """`coaching/delivery/<route>.sql` has its queries."""

    route: str

    def any_due(self, conn: Connection, now: datetime | None) -> bool:
        return bool(self._sql("any_due").value(conn, route=self.route, now=now))

    def renew(self, conn: Connection, parcels: Sequence[Parcel], lease: float) -> None:
        self._sql("renew").run(conn, keys=dumps([parcel.key for parcel in parcels]), lease=lease)

    def rest(self, conn: Connection, seconds: float, now: datetime | None) -> None:
        sql("coaching/delivery/routes#rest").run(conn, route=self.route, seconds=seconds, now=now)

    def record(
        self, conn: Connection, outcomes: Sequence[Outcome], now: datetime | None, flush: bool
    ) -> list[Outcome]:
        """In no coaching transaction: an upgrade during the send must not refuse its record."""
        rows = [
            {
                **each.parcel.key,
                "result": each.result,
                "error": each.error,
                "retry_in": each.retry_in,
            }
            for each in outcomes
        ]
        [(locked,)] = self._sql("record").binary_rows(
            conn, outcomes=orjson.dumps(rows).decode(), now=now, flush=flush
        )
        return [outcomes[position] for position in locked]

    def _claiming(self, conn: Connection, wish: Wish) -> AbstractContextManager[Transaction]:
        return Database(conn, now=wish.now, timeouts=ClaimTimeouts()).writing()

    def _claim(
        self, tx: Transaction, wish: Wish, chosen: Iterable[tuple[Any, Any, bool]]
    ) -> list[Parcel]:
        """Takes each locked row, with what is to be sent for it and whether it is urgent."""
        claim, now = str(uuid4()), monotonic()
        parcels = [
            Parcel(
                tenant=row.studio_id,
                key={"studio_id": row.studio_id, "place": row.place, "claim": claim},
                content=content,
                attempts=row.attempts,
                urgent=urgent,
                leased_at=now,
            )
            for row, content, urgent in chosen
        ]
        if parcels:
            keys = dumps([parcel.key for parcel in parcels])
            self._sql("claim").run(tx.conn, keys=keys, claim=claim, lease=wish.lease)
        return parcels

    def _sql(self, name: str) -> Statement:
        return sql(f"coaching/delivery/{self.route}#{name}")
