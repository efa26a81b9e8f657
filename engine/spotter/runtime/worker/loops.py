"""Threads that repeat one step through any passing fault, and know when it last worked."""

import threading
from collections.abc import Callable
from time import monotonic

from spotter.db.connection import describe
from spotter.db.faults import is_passing
from spotter.db.schema import SchemaMismatch
from spotter.runtime.worker.logs import Troubles

_RECONNECT = 0.25


class Loops:
    def __init__(self, troubles: Troubles, give_up: Callable[[BaseException], None]) -> None:
        self.worked_at: dict[str, float] = {}
        self._troubles = troubles
        self._give_up = give_up

    def start(
        self,
        name: str,
        step: Callable[[], bool | None],
        until: threading.Event,
        *,
        pause: float = 0,
        first: float = 0,
        patience: float = float("inf"),
    ) -> threading.Thread:
        """Run `step` until it returns False, or has only failed for `patience` seconds."""

        def loop() -> None:
            delay = first
            while not until.wait(delay):
                try:
                    if step() is False:
                        return
                    delay, self.worked_at[name] = pause, monotonic()
                except BaseException as error:
                    hopeless = isinstance(error, SchemaMismatch) or self.stalled(name) > patience
                    if hopeless or not is_passing(error):
                        self._give_up(error)
                        return
                    self._troubles.note("database trouble; retrying", describe(error), during=name)
                    delay = _RECONNECT

        self.worked_at[name] = monotonic()
        thread = threading.Thread(target=loop, name=f"spotter-{name}", daemon=True)
        thread.start()
        return thread

    def stalled(self, name: str) -> float:
        """Seconds since this loop's step last worked."""
        return monotonic() - self.worked_at.get(name, float("-inf"))
