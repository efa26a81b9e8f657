"""Letting studios take turns at one line of an outbox."""

import heapq
import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spotter.coaching.transaction import Transaction

# Even a claim of one looks at a few studios, so that it can prefer one that has nothing in flight.
_FEWEST_STUDIOS = 16
# Each takes an advisory lock, and all sessions share room for about 6,400.
_MOST_STUDIOS = 200
_PAUSE_FOR_ANOTHER_WORKER = 0.01


@dataclass
class Rota:
    studios_query: str
    shares_query: str
    most_studios: int = _MOST_STUDIOS
    _last_studio: str = ""

    def take(
        self, tx: Transaction, room: int, held: Mapping[str, int], **values: Any
    ) -> list[Any] | None:
        """Locks up to `room` rows. None if nothing may go, and none if other workers are at it."""
        found = tx.query(self.studios_query).rows(
            last_studio=self._last_studio,
            most_studios=min(max(room, _FEWEST_STUDIOS), self.most_studios),
            **values,
        )
        free = [row.studio_id for row in found if row.taken]
        # Studios have nothing after all if a host's open transaction holds their rows.
        while shares := _shares(free, held, room):
            self._last_studio = shares[-1]["studio_id"]
            if rows := tx.query(self.shares_query).rows(shares=json.dumps(shares), **values):
                return rows
            free = [studio for studio in free if all(studio != s["studio_id"] for s in shares)]
        if found:
            self._last_studio = found[-1].studio_id
        if all(row.taken for row in found):
            return None
        time.sleep(_PAUSE_FOR_ANOTHER_WORKER)
        return []


def _shares(studios: Sequence[str], held: Mapping[str, int], room: int) -> list[dict[str, Any]]:
    """Deals out the room, each place to the studio that this worker holds least of."""
    hands = [(held.get(studio, 0), seat) for seat, studio in enumerate(studios)]
    heapq.heapify(hands)
    dealt: Counter[int] = Counter()
    for _ in range(room if hands else 0):
        count, seat = hands[0]
        heapq.heapreplace(hands, (count + 1, seat))
        dealt[seat] += 1
    return [{"studio_id": studios[seat], "share": dealt[seat]} for seat in sorted(dealt)]
