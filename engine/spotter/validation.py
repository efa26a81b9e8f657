"""Turning pydantic's errors into lines that a user can act on."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from spotter.errors import InvalidInput, Problem

SHOWN_PROBLEMS = 50

_PLAINER = {
    "extra_forbidden": "unknown field (names are case-sensitive)",
    "missing": "is required",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
    "bool_type": "must be true or false",
}
# pydantic's turns of phrase, and ours.
_REWORDED = {
    r"^(Input|List|String|Dictionary) should ": "must ",
    "be a valid integer": "be a whole number",
    "be a valid dictionary": "be an object",
    "be a valid string": "be text",
    "be a valid ": "be a ",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    " after validation": "",
}


def problems_in(error: ValidationError, document: Any, *prefix: str | int) -> list[Problem]:
    """One line for each mistake, led by its path. Values are left out: they may be huge."""
    return [
        Problem((*prefix, *_as_written(document, each["loc"])), complaint(each))
        for each in error.errors(include_url=False, include_input=False)
    ]


def refuse_to_save(summary: str, problems: list[Problem]) -> None:
    """If there are any problems."""
    if problems:
        more = ["... and more"] if len(problems) > SHOWN_PROBLEMS else []
        raise InvalidInput(f"{summary}; nothing was saved", [*problems[:SHOWN_PROBLEMS], *more])


def complaint(error: Any) -> str:
    if error["type"] == "union_tag_not_found":
        return f"needs a {error['ctx']['discriminator']}"
    if error["type"] == "union_tag_invalid":
        return f"{error['ctx']['discriminator']} must be one of {error['ctx']['expected_tags']}"
    message = str(error["msg"])
    if error["type"] == "value_error":  # Our own words.
        return message.removeprefix("Value error, ")
    for theirs, ours in _REWORDED.items():
        message = re.sub(theirs, ours, message)
    return _PLAINER.get(error["type"], message)


def _as_written(node: Any, location: tuple[str | int, ...]) -> Iterator[str | int]:
    """pydantic's location, without the steps that it adds for a union's tag or an object's key."""
    tagged = False
    for step in location:
        if not tagged and isinstance(node, dict) and step in _tags(node):
            tagged = True
        elif step != "[key]":
            yield step
            tagged = False
            try:
                node = node[step]
            except (LookupError, TypeError):
                node = None


def _tags(node: dict[str, Any]) -> list[str]:
    return [str(node[field]).strip().lower() for field in ("kind", "type") if field in node]
