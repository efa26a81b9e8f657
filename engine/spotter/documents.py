"""Reading and checking the JSON that users write: settings, manifests and task data."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from spotter.errors import InvalidInput, Problem, Steps

MAX_FILE_BYTES = 64 * 2**20
MAX_NESTING = 64
MAX_VALUES = 3_000_000

_UNSTORABLE_TEXT = re.compile("[\0\ud800-\udfff]")
# What people type that JSON does not allow, by the text at which parsing stopped.
_SLIPS = {
    r"/[/*]|#": "JSON has no comments",
    r",?\s*[\]}]": "a value is missing, or else there must be no comma before a closing bracket",
    r"['‘’“”]": "JSON takes only straight double quotes",
    r"```": "remove the Markdown fence",
}


def read_json(file: BinaryIO, max_bytes: int = MAX_FILE_BYTES) -> Any:
    """Parse a JSON file, refusing what is too large or what PostgreSQL could not store."""
    name = getattr(file, "name", "the input")
    content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InvalidInput(f"{name} is larger than {max_bytes // 2**20} MB")
    if not content or content.isspace():
        raise InvalidInput(f"{name} is empty")
    # Parsed, even the shortest value takes about a hundred bytes. Each follows one of these.
    if sum(map(content.count, b"{[,")) > MAX_VALUES:
        raise InvalidInput(f"{name} has more than {MAX_VALUES:,} values: split it")
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise InvalidInput(f"{name} is not UTF-8 text: save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InvalidInput(f"{name} is not valid JSON: {_explained(error)}") from None
    except RecursionError:
        raise InvalidInput(f"{name} is nested more than {MAX_NESTING} deep") from None
    except ValueError as error:
        raise InvalidInput(f"{name} is not valid JSON: {error}") from None
    require_storable(document, name)
    return document


def require_storable(value: Any, what: str) -> None:
    """Refuse a value that jsonb cannot hold, naming the path to each cause."""
    if problems := list(islice(_unstorable(value, ()), 20)):
        raise InvalidInput(f"{what} cannot be stored", problems)


def _explained(error: json.JSONDecodeError) -> str:
    for pattern, slip in _SLIPS.items():
        if re.compile(pattern).match(error.doc, error.pos):
            return f"{slip}: line {error.lineno} column {error.colno}"
    return str(error)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"the field {name!r} appears twice in one object")
        fields[name] = value
    return fields


def _unstorable(value: Any, path: Steps) -> Iterator[Problem]:
    if len(path) > MAX_NESTING:
        yield Problem(path[:4], f"holds a value that is nested more than {MAX_NESTING} deep")
    elif isinstance(value, str):
        if _UNSTORABLE_TEXT.search(value):
            yield Problem(path, "text holds a NUL or half a surrogate pair")
    elif isinstance(value, float):
        if not math.isfinite(value):
            yield Problem(path, f"{value} is not a JSON number")
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _unstorable(name, path)
            yield from _unstorable(member, (*path, name))
    elif isinstance(value, list | tuple):
        for index, member in enumerate(value):
            yield from _unstorable(member, (*path, index))
