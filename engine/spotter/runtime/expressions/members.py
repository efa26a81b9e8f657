"""Members and methods. Only JSON's own keys are read: no Python attribute is ever looked up."""

import math
import re
from collections.abc import Callable
from typing import Any

from spotter.runtime.expressions.values import (
    SPACE,
    UNDEFINED,
    from_utf16,
    is_number,
    join,
    strictly_equal,
    to_number,
    to_text,
    utf16,
)

_INDEX = re.compile("0|[1-9][0-9]{0,9}")


def member(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return value.get(key, UNDEFINED)
    if not isinstance(value, str | list):
        return UNDEFINED
    length = len(value) if isinstance(value, list) else len(utf16(value)) // 2
    if key == "length":
        return length
    if not _INDEX.fullmatch(key) or (index := int(key)) >= length:
        return UNDEFINED
    return value[index] if isinstance(value, list) else _slice(value, index, index + 1)


def _position(value: Any) -> int:
    number = to_number(value)
    return 0 if math.isnan(number) else int(max(-(2.0**31), min(number, 2.0**31)))


def _slice(text: str, start: Any, end: Any = UNDEFINED) -> str:
    if start is UNDEFINED and end is UNDEFINED:
        return text
    stop = None if end is UNDEFINED else 2 * max(_position(end), 0)
    return from_utf16(utf16(text)[2 * max(_position(start), 0) : stop])


def _list_includes(items: list[Any], wanted: Any, start: Any) -> bool:
    candidates = items[_position(start) :]
    if is_number(wanted) and wanted != wanted:
        return any(item != item for item in candidates)
    return any(strictly_equal(item, wanted) for item in candidates)


# Each takes its receiver and two arguments. On a receiver of another type the call is undefined.
METHODS: dict[str, dict[type, Callable[[Any, Any, Any], Any]]] = {
    "startsWith": {str: lambda text, part, at: _slice(text, at).startswith(to_text(part))},
    "endsWith": {str: lambda text, part, at: _slice(text, UNDEFINED, at).endswith(to_text(part))},
    "includes": {
        str: lambda text, part, at: to_text(part) in _slice(text, at),
        list: _list_includes,
    },
    "toUpperCase": {str: lambda text, *_: text.upper()},
    "toLowerCase": {str: lambda text, *_: text.lower()},
    "trim": {str: lambda text, *_: text.strip(SPACE)},
    "join": {list: lambda items, glue, _: join(items, "," if glue is UNDEFINED else to_text(glue))},
}
