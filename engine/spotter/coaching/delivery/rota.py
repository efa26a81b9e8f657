"""Letting studios take turns at one line of an outbox."""

import heapq
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spotter.coaching.transaction import Transaction

# Even a claim of one looks at a few studios, so that it can prefer one that has nothing in flight.
_FEWEST_STUDIOS = 16
# Each takes an advisory lock, and all sessions share room for about 6,400.
_MOST_STUDIOS = 200


@dataclass
class Rota:
    studios_query: str
    shares_query: str
    most_studios: int = _MOST_STUDIOS
    contended: bool = False
    """Whether the last `take` passed over a studio that another worker was claiming from."""
    _last_studio: str = ""

    def take(self, tx: Transaction, room: int, held: Mapping[str, int], **values: Any) -> list[Any]:
        """Locks up to `room` rows, and gives one of each studio in turn."""
        found = tx.query(self.studios_query).rows(
            last_studio=self._last_studio,
            most_studios=min(max(room, _FEWEST_STUDIOS), self.most_studios),
            **values,
        )
        free = [row.studio_id for row in found if row.taken]
        self.contended = len(free) < len(found)
        # Studios have nothing after all if a host's open transaction holds their rows.
        while shares := _shares(free, held, room):
            self._last_studio = shares[-1]["studio_id"]
            if rows := tx.query(self.shares_query).rows(shares=json.dumps(shares), **values):
                seats = {studio: seat for seat, studio in enumerate(free)}
                return sorted(rows, key=lambda row: (row.turn, seats[row.studio_id]))
            free = [studio for studio in free if all(studio != s["studio_id"] for s in shares)]
        if found:
            self._last_studio = found[-1].studio_id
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
