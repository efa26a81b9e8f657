"""Errors whose message is written for the user: the CLI prints them without a traceback."""

from collections.abc import Iterable


class SpotterError(Exception):
    """Something the user can put right."""


class NotFound(SpotterError, LookupError):
    """An id names nothing, or nothing in that studio."""


class InvalidInput(SpotterError, ValueError):
    """Input was refused whole. `problems` holds every cause, each led by its path."""

    def __init__(self, summary: str, problems: Iterable[str] = ()) -> None:
        self.problems = list(problems)
        super().__init__("\n  ".join([summary + (":" if self.problems else ""), *self.problems]))
