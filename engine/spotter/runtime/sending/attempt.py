"""One call of a sender, which another thread can give up."""

import inspect
import random
import threading
from time import monotonic

from spotter.backoff import backoff
from spotter.runtime.sending.event_loops import AsyncCall, EventLoops
from spotter.runtime.sending.route import Outcome, Parcel
from spotter.runtime.sending.sender import Sender, Undelivered
from spotter.runtime.threads import Abandoned, interrupt

# A receiver that is back gets everything within this time.
_LONGEST_BACKOFF = 900
# Spreads the retries of all that failed together.
_JITTER = (0.8, 1.0)


class Attempt:
    """Made by the thread that runs it. Either that thread ends it, or `give_up` does."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel = parcel
        self.thread = threading.current_thread()
        self.began_at = monotonic()
        self._call: AsyncCall | None = None
        self._over = False
        self._lock = threading.Lock()

    def age(self) -> float:
        """Time spent waiting for a busy event loop is not held against it."""
        return monotonic() - (self._call.started_at if self._call else self.began_at)

    def run(self, sender: Sender, loops: EventLoops) -> Undelivered | None:
        """Raises `Abandoned` if it was given up."""
        error: BaseException | None = None
        try:
            result = sender.send(self.parcel.content)
        except BaseException as raised:  # Even a CancelledError must fail only this send.
            result, error = None, raised
        if inspect.isawaitable(result):
            with self._lock:
                self._call = None if self._over else AsyncCall(loops, result)
            error = self._call.wait() if self._call else None
        with self._lock:
            if self._over:
                raise Abandoned
            self._over = True
        if error is None or isinstance(error, Undelivered):
            return error
        # Only its class is kept, since its text may quote a URL or a key.
        return Undelivered(f"the sender raised {type(error).__name__}")

    def give_up(self) -> bool:
        """False if it has ended already."""
        with self._lock:
            if self._over:
                return False
            self._over = True
            if self._call:
                self._call.cancel()
            else:
                interrupt(self.thread)
        return True


def outcome_of(parcel: Parcel, failure: Undelivered | None) -> Outcome:
    if failure is None:
        return Outcome(parcel, "sent")
    if failure.final:
        return Outcome(parcel, "failed", str(failure))
    delay = backoff(parcel.attempts + 1, first=5, most=_LONGEST_BACKOFF, factor=4)
    retry_in = max(delay * random.uniform(*_JITTER), failure.wait)
    return Outcome(parcel, "retry", str(failure), retry_in, failure.rest)
