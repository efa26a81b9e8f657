"""Errors whose message is written for the user: the CLI prints them without a traceback."""

from collections.abc import Iterable
from typing import Any, Self

Steps = tuple[str | int, ...]
"""A place in a document: the field names and list positions that lead to it."""


def format_path(steps: Iterable[str | int]) -> str:
    """Spell a place in a document, as in `tasks[1].name`."""
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return path.removeprefix(".") or "(top level)"


class Problem(str):
    """A line about some input, led by its place. `path` and `message` are its two parts as data.

    The path is None if the line is about no place in a document.
    """

    __slots__ = ("message", "path")
    path: Steps | None
    message: str

    def __new__(cls, path: Steps | None, message: str) -> Self:
        line = message if path is None else f"{format_path(path)}: {message}"
        problem = super().__new__(cls, line)
        problem.path, problem.message = path, message
        return problem

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.message)

    def as_json(self) -> dict[str, Any]:
        return {"path": None if self.path is None else list(self.path), "message": self.message}


class SpotterError(Exception):
    """Something the user can put right."""


class NotFound(SpotterError, LookupError):
    """An id names nothing, or nothing in that studio."""

    def __init__(self, message: str, argument: str | None = None) -> None:
        super().__init__(message)
        self.argument = argument
        """The one that held the id, where that is known."""


class Conflict(SpotterError):
    """What was to be changed is no longer as the caller last saw it."""


class InvalidInput(SpotterError, ValueError):
    """Input was refused whole. `summary` says what, and `problems` holds every cause."""

    def __init__(self, summary: str, problems: Iterable[str] = ()) -> None:
        self.summary = summary
        self.problems = [
            each if isinstance(each, Problem) else Problem(None, each) for each in problems
        ]
        super().__init__("\n  ".join([summary + (":" if self.problems else ""), *self.problems]))
