"""The delivery benchmark's senders. Each counts a message as it gets it."""

import asyncio
import os
import time
from functools import cache
from pathlib import Path

from spotter import Message

REPLY = "Thanks"


class Counts:
    """A byte in a file for each message, so that any process can count."""

    def __init__(self, folder: str) -> None:
        flags = os.O_CREAT | os.O_WRONLY | os.O_APPEND
        self._files = {name: os.open(Path(folder, name), flags) for name in ("sent", "replies")}

    def note(self, text: str) -> None:
        os.write(self._files["replies" if REPLY in text else "sent"], b".")

    def of(self, name: str) -> int:
        return os.fstat(self._files[name]).st_size


@cache
def _counts() -> Counts:
    return Counts(os.environ["BENCHMARK_COUNTS"])


def instant(message: Message) -> None:
    _counts().note(message.body)


def slow(message: Message) -> None:
    instant(message)
    time.sleep(0.1)


async def instant_async(message: Message) -> None:
    instant(message)


async def slow_async(message: Message) -> None:
    instant(message)
    await asyncio.sleep(0.1)
