"""Reading and checking the JSON that users write: settings, manifests and task data."""

import json
import math
import re
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO
from uuid import UUID

import rapidjson

from spotter.errors import InvalidInput, Problem, Steps

MAX_FILE_BYTES = 64 * 2**20
MAX_NESTING = 64
MAX_VALUES = 3_000_000

UNSTORABLE_TEXT = re.compile("[\0\ud800-\udfff]")
# What else people type that JSON does not allow, by the text at which parsing stopped.
_SLIPS = {
    "#": "start a comment with //",
    "['‘’“”]": "JSON takes only straight double quotes",
    "```": "remove the Markdown fence",
    r"[,\]}]": "a value is missing, or a bracket is out of place",
}


class _Decoder(rapidjson.Decoder):
    """Takes each object as a list of pairs, to see a repeated field."""

    def start_object(self) -> list[tuple[str, Any]]:
        return []

    def end_object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, value in pairs:
            if name in fields:
                raise ValueError(f"the field {name!r} appears twice in one object")
            fields[name] = value
        return fields


_decode = _Decoder(parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS)


def read_json(file: BinaryIO, max_bytes: int = MAX_FILE_BYTES, max_values: int = MAX_VALUES) -> Any:
    """Parse JSON, which may have comments and trailing commas.

    Refuses what is too large, or what PostgreSQL could not store.
    """
    name = getattr(file, "name", "the input")
    content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InvalidInput(f"{name} is larger than {max_bytes // 2**20} MB")
    if not content or content.isspace():
        raise InvalidInput(f"{name} is empty")
    # Parsed, even the shortest value takes about a hundred bytes. Each follows one of these.
    if sum(map(content.count, b"{[,")) > max_values:
        raise InvalidInput(f"{name} has more than {max_values:,} values: split it")
    try:
        text = content.decode(json.detect_encoding(content))
        document = _decode(text)
    except UnicodeDecodeError:
        raise InvalidInput(f"{name} is not UTF-8 text: save it as UTF-8") from None
    except rapidjson.JSONDecodeError as error:
        raise InvalidInput(f"{name} is not valid JSON: {_explained(error, text)}") from None
    except RecursionError:
        raise InvalidInput(f"{name} is nested more than {MAX_NESTING} deep") from None
    except ValueError as error:
        raise InvalidInput(f"{name} is not valid JSON: {error}") from None
    require_storable(document, name)
    return document


def as_plain(value: object) -> Any:
    """For a JSON encoder's `default`: the other values that a database driver or an ORM gives."""
    if isinstance(value, Decimal):
        number = float(value)
        return int(value) if number.is_integer() and value == int(value) else number
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    raise TypeError(f"a value of type {type(value).__name__} is not JSON")


def require_storable(value: Any, what: str, *, only_json: bool = False) -> None:
    """Refuse a value that jsonb cannot hold, naming the path to each cause.

    Without `only_json`, a type that JSON lacks is left for the caller to judge.
    """
    if problems := list(islice(_unstorable(value, (), only_json), 20)):
        raise InvalidInput(f"{what} cannot be stored", problems)


def _explained(error: Exception, text: str) -> str:
    """rapidjson gives the place only in its message, as an offset in UTF-8."""
    if not (found := re.fullmatch(r"Parse error at offset (\d+): (.*?)\.?", str(error))):
        return str(error)
    at = len(text.encode()[: int(found[1])].decode(errors="ignore"))
    slips = (slip for pattern, slip in _SLIPS.items() if re.compile(pattern).match(text, at))
    cause = next(slips, found[2][0].lower() + found[2][1:])
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    return f"{cause}: line {line} column {column}"


def _unstorable(value: Any, path: Steps, only_json: bool) -> Iterator[Problem]:
    if len(path) > MAX_NESTING:
        yield Problem(path[:4], f"holds a value that is nested more than {MAX_NESTING} deep")
    elif isinstance(value, str):
        if UNSTORABLE_TEXT.search(value):
            yield Problem(path, "text holds a NUL or half a surrogate pair")
    elif isinstance(value, float):
        if not math.isfinite(value):
            yield Problem(path, f"{value} is not a JSON number")
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _unstorable(name, path, only_json)
            yield from _unstorable(member, (*path, name), only_json)
    elif isinstance(value, list | tuple):
        for index, member in enumerate(value):
            yield from _unstorable(member, (*path, index), only_json)
    elif only_json and not isinstance(value, int | None):
        try:
            yield from _unstorable(as_plain(value), path, only_json)
        except (TypeError, ValueError) as error:
            yield Problem(path, str(error))
