"""A worker's events take turns at a studio. In a race for its lock, all but one are set back."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from spotter.coaching.transaction import StudioBusy

# Behind a slower turn, the others give up, and leave their threads to other studios.
_LONGEST_TURN = 1.0


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._taken_at: dict[str, float] = {}

    @contextmanager
    def at(self, studio_id: str) -> Iterator[None]:
        with self._changed:
            while studio_id in self._taken_at:
                left = self._taken_at[studio_id] + _LONGEST_TURN - time.monotonic()
                if left <= 0:
                    raise StudioBusy(studio_id)
                self._changed.wait(left)
            self._taken_at[studio_id] = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                del self._taken_at[studio_id]
                self._changed.notify_all()
