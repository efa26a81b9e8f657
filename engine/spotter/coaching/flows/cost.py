"""Bounding the work that a flow's branches ask for, since a batch waits while they are answered."""

import re
from collections.abc import Iterable

# In characters handled, which comes to about half a millisecond for each trainee.
_MOST = 400_000
_TO_READ_ONE = 200


def too_costly(conditions: Iterable[str]) -> bool:
    return sum(map(_cost, conditions)) > _MOST


def _cost(condition: str) -> int:
    """Each operation may go through the longest text, which each `join` multiplies."""
    operations = len(re.findall(r"[-+*/%<>=(\[.]", condition))
    growth = (10 + condition.count(",")) ** len(re.findall(r"\bjoin\s*\(", condition))
    return int(len(condition) * (_TO_READ_ONE + operations * growth))
