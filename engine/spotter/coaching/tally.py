"""What a sweep or an event changed."""

from dataclasses import dataclass, field, fields
from typing import Any, Self


@dataclass
class Tally:
    raised: int = 0
    reopened: int = 0
    closed: int = 0
    reassigned: int = 0
    woken: int = 0
    runs: int = 0
    messages: int = 0
    failed: int = 0
    seconds: float = 0
    items: list[dict[str, Any]] = field(default_factory=list)
    """The raised items themselves, only where the scope is a few trainees."""

    def add(self, other: Any) -> Self:
        """Add another tally, or a row with some of the same columns."""
        for counter in fields(self):
            if amount := getattr(other, counter.name, None):
                setattr(self, counter.name, getattr(self, counter.name) + amount)
        return self

    def counts(self) -> dict[str, float]:
        figures = {name: value for name, value in vars(self).items() if name != "items"}
        return {**figures, "seconds": round(self.seconds, 3)}


@dataclass(frozen=True)
class Failure:
    studio_id: str | None
    type: str | None
    """None for the work that all triggers share: waking items and syncing owners."""
    error: str

    def as_json(self) -> dict[str, str | None]:
        return {"studioId": self.studio_id, "type": self.type, "error": self.error}
