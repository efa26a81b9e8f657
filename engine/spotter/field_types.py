"""Reading a field as forms, spreadsheets and other programs write it, if that has one meaning.

Each of these goes last in a field's `Annotated`, after its constraints.
"""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]*[.,][0-9]{3}")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip()
    if _GROUPED.fullmatch(text):
        raise ValueError(
            f"{text!r} may mean thousands or a fraction: write a number, with no quotes"
        )
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else value


def _whole(value: Any) -> Any:
    """JSON has one kind of number, and some programs write every one with a point."""
    value = _number(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _boolean(value: Any) -> Any:
    plain = isinstance(value, str) or type(value) is int
    return _BOOLEANS.get(str(value).strip().lower(), value) if plain else value


def _digits(value: Any) -> Any:
    return str(value) if type(value) is int else value


def word(fold: Callable[[str], str]) -> BeforeValidator:
    """One of a few known words, in any letter case and with any space around it."""
    return BeforeValidator(lambda value: fold(value.strip()) if isinstance(value, str) else value)


def tagged_by(field: str) -> BeforeValidator:
    """The same for the lower-case word that says which kind an object is."""

    def tidy(value: Any) -> Any:
        if isinstance(value, dict) and isinstance(tag := value.get(field), str):
            return {**value, field: tag.strip().lower()}
        return value

    return BeforeValidator(tidy)


number = BeforeValidator(_number)
whole = BeforeValidator(_whole)
digits = BeforeValidator(_digits)
"""Text that may be written as a whole number, as an id often is."""
Boolean = Annotated[bool, BeforeValidator(_boolean)]
