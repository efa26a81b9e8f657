"""Waking a worker when a transaction that added work commits."""

import threading
from collections.abc import Callable
from time import monotonic

from spotter.db.connection import connect

_SECONDS_BETWEEN_CHECKS = 15.0


class Listener:
    def __init__(self, dsn: str, wake: Callable[[], None], done: threading.Event) -> None:
        self.listening = False
        self._dsn = dsn
        self._wake = wake
        self._done = done

    def listen(self) -> bool:
        """Runs until the worker ends or the connection is lost."""
        try:
            with connect(self._dsn) as conn:
                if conn.pooled:
                    return False  # Behind a pooler, LISTEN would stay on somebody else's session.
                conn.execute("LISTEN spotter")
                self.listening = True
                self._wake()  # For what was committed while nobody listened.
                checked_at = monotonic()
                while not self._done.is_set():
                    for _ in conn.notifies(timeout=0.25):
                        self._wake()
                    if monotonic() - checked_at > _SECONDS_BETWEEN_CHECKS:
                        conn.execute("LISTEN spotter")  # A dead path looks like a quiet one.
                        checked_at = monotonic()
                return False
        finally:
            self.listening = False
            self._wake()
