"""What a worker passes over while it works through due runs or messages."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spotter.coaching.narrowing import Errors
from spotter.coaching.source_locks import SourceLocked
from spotter.coaching.transaction import StudioBusy
from spotter.db.connection import describe


@dataclass
class HeldUp:
    """Work that met a lock stays due, and is taken up as soon as the lock is gone."""

    types: set[str] = field(default_factory=set)
    studios: set[str] = field(default_factory=set)

    def sort_out(self, type: str, errors: Errors) -> Iterator[tuple[str, str]]:
        """Notes the locks. Yields each other studio with its error: their work must be put off."""
        for studio, error in errors.items():
            if isinstance(error, SourceLocked):
                self.types.add(type)
            elif isinstance(error, StudioBusy):
                self.studios.add(studio)
            else:
                yield studio, describe(error)
