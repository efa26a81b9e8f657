"""What a check reports."""

from dataclasses import dataclass, field
from typing import Literal

from spotter.wording import counted

LATE_SECONDS = 15 * 60
"""Work that has been due for longer is stuck."""
START_A_WORKER = "Start `spotter run`, or read its log."


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "skipped", "warning", "fault"]
    """A fault stops work or loses it. With a warning, the engine still does its job."""
    message: str
    advice: str | None = None
    ddl: list[str] = field(default_factory=list)


def ok(message: str) -> Finding:
    return Finding("ok", message)


def warning(message: str, advice: str) -> Finding:
    return Finding("warning", message, advice)


def fault(message: str, advice: str) -> Finding:
    return Finding("fault", message, advice)


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600)):
        if seconds >= 2 * length:
            return counted(int(seconds // length), unit)
    return counted(int(max(seconds, 0) // 60), "minute")
