"""Reading what a caller of the Python API passes."""

from collections.abc import Iterable
from uuid import UUID

Key = str | int | UUID
"""Hosts with integer or UUID keys pass them as they are."""
OneOrMany = Key | Iterable[Key]


def texts(given: OneOrMany) -> list[str]:
    """One id or name stands for a list of one, and is never read letter by letter."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return [*map(str, given)]


def texts_or_all(given: OneOrMany | None) -> list[str] | None:
    return None if given is None else texts(given)
