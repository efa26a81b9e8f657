"""JavaScript's conversions and operators, on the Python values that JSON parses to."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import Enum
from typing import Any

from spotter.errors import InvalidInput

MAX_TEXT = 2**21
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
)
_TOO_LARGE = f"the expression builds a value of over {MAX_TEXT} characters"
_DECIMAL = re.compile(r"[+-]?(Infinity|([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?)")
_PREFIXED = re.compile(r"0([xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")


class ExpressionError(InvalidInput):
    """An expression does not parse, or would build more text than any task may hold."""


class _Missing(Enum):
    UNDEFINED = "undefined"

    def __bool__(self) -> bool:
        return False


UNDEFINED = _Missing.UNDEFINED


def is_missing(value: Any) -> bool:
    return value is None or value is UNDEFINED


def is_number(value: Any) -> bool:
    return type(value) is int or type(value) is float


def truthy(value: Any) -> bool:
    if value:
        return value is True or type(value) is not float or not math.isnan(value)
    return isinstance(value, list | dict)


def to_number(value: Any) -> float:
    if isinstance(value, int | float):
        try:
            return float(value)
        except OverflowError:
            return math.inf if value > 0 else -math.inf
    if value is None:
        return 0.0
    text = to_text(value).strip(SPACE) or "0"
    if _DECIMAL.fullmatch(text):
        return float(text)
    return to_number(int(text, 0)) if _PREFIXED.fullmatch(text) else math.nan


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return _number_text(to_number(value))
    if isinstance(value, list):
        return join(value, ",")
    if is_missing(value):
        return "null" if value is None else "undefined"
    return "[object Object]"


def join(items: Iterable[Any], separator: str, spell: Callable[[Any], str] = to_text) -> str:
    pieces, size = [], -len(separator)
    for item in items:
        pieces.append("" if is_missing(item) else spell(item))
        if (size := size + len(separator) + len(pieces[-1])) > MAX_TEXT:
            raise ExpressionError(_TOO_LARGE)
    return separator.join(pieces)


def gather(parts: Iterable[Callable[[Any], Any]], scope: Any) -> list[Any]:
    """The members of a list or object being built, which may not outgrow the limit together."""
    items, size = [], 0
    for part in parts:
        items.append(item := part(scope))
        if (size := size + _weight(item)) > MAX_TEXT:
            raise ExpressionError(_TOO_LARGE)
    return items


def _weight(value: Any) -> int:
    if isinstance(value, str):
        return len(value)
    if isinstance(value, dict):
        return sum(map(len, value)) + sum(map(_weight, value.values()))
    return 1 + sum(map(_weight, value)) if isinstance(value, list) else 1


def utf16(text: str) -> bytes:
    """JavaScript measures, indexes and orders text by UTF-16 code units."""
    return text.encode("utf-16-be", "surrogatepass")


def from_utf16(units: bytes) -> str:
    return units.decode("utf-16-be", "surrogatepass")


def strictly_equal(left: Any, right: Any) -> bool:
    if type(left) is str:
        return isinstance(right, str) and left == right
    if is_number(left):
        return is_number(right) and to_number(left) == to_number(right)
    return left is right


def loosely_equal(left: Any, right: Any) -> bool:
    if is_missing(left) or is_missing(right):
        return is_missing(left) and is_missing(right)
    if isinstance(left, list | dict) and isinstance(right, list | dict):
        return left is right
    left, right = _primitive(left), _primitive(right)
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return to_number(left) == to_number(right)


def _primitive(value: Any) -> Any:
    return to_text(value) if isinstance(value, list | dict) else value


def _number_text(number: float) -> str:
    if not math.isfinite(number):
        return repr(number).replace("nan", "NaN").replace("inf", "Infinity")
    if number == 0:
        return "0"
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, str | list | dict) or isinstance(right, str | list | dict):
        return join([to_text(left), to_text(right)], "")
    return to_number(left) + to_number(right)


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _numeric(apply: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda left, right: apply(to_number(left), to_number(right))


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def ordered(left: Any, right: Any) -> bool:
        if isinstance(left, str | list | dict) and isinstance(right, str | list | dict):
            return compare(utf16(to_text(left)), utf16(to_text(right)))
        return compare(to_number(left), to_number(right))

    return ordered


UNARY: dict[str, Callable[[Any], Any]] = {
    "!": lambda value: not truthy(value),
    "-": lambda value: -to_number(value),
    "+": to_number,
}
BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(_divide),
    "%": _numeric(_remainder),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "===": strictly_equal,
    "!==": lambda left, right: not strictly_equal(left, right),
    "==": loosely_equal,
    "!=": lambda left, right: not loosely_equal(left, right),
}
