"""A function that sends one thing, plain or async, and how it says that it could not."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Self

from spotter.environment import setting

ASYNC_CONCURRENCY = 64


class Undelivered(Exception):
    """A failure whose text is known to hold no secret."""

    def __init__(
        self,
        text: str,
        *,
        final: bool = False,
        wait: float = 0,
        overloaded: bool = False,
        rest: float = 0,
    ) -> None:
        """`wait` is the least time before this one is tried again, and `rest` before any is."""
        super().__init__(text)
        self.final, self.wait, self.overloaded, self.rest = final, wait, overloaded, rest


@dataclass(frozen=True)
class Sender:
    send: Callable[[Any], object]
    concurrency: int
    close: Callable[[], Awaitable[None]] | None = None
    """Awaited on each event loop that has run `send`, before that loop ends."""
    deadline: float = field(default_factory=lambda: setting("SEND_TIMEOUT", 30, 0.01, 3600))

    @classmethod
    def of(cls, send: Callable[[Any], object], concurrency: int | None = None) -> Self:
        """A plain function may not be safe in threads, so by default it gets one at a time."""
        is_async = any(map(inspect.iscoroutinefunction, (send, type(send).__call__)))
        return cls(send, concurrency or (ASYNC_CONCURRENCY if is_async else 1))
