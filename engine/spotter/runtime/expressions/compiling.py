"""Conditions and templates as functions of a scope."""

import json
import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from spotter.errors import Problem
from spotter.runtime.expressions.values import (
    UNDEFINED,
    ExpressionError,
    gather,
    join,
    to_text,
    truthy,
)

Scope = Mapping[str, Any]

MAX_PLACEHOLDERS = 500

_BRACE_OR_STRING = re.compile(r"""[{}]|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?""")


def compile_condition(text: str) -> Callable[[Scope], bool]:
    """Raises `ExpressionError` for text outside the language."""
    evaluate = _expression(text)
    return lambda scope: truthy(evaluate(scope))


def compile_template(template: Any) -> Callable[[Scope], Any]:
    """Raises `ExpressionError` with one problem for each string that does not parse."""
    problems: list[str] = []
    placeholders = 0

    def build(value: Any, path: tuple[str | int, ...]) -> Callable[[Scope], Any]:
        nonlocal placeholders
        if isinstance(value, dict):
            fields = [build(item, (*path, name)) for name, item in value.items()]
            return lambda scope: dict(zip(value, gather(fields, scope), strict=True))
        if isinstance(value, list):
            items = [build(item, (*path, index)) for index, item in enumerate(value)]
            return lambda scope: gather(items, scope)
        if isinstance(value, str) and "{{" in value:
            if (placeholders := placeholders + value.count("{{")) > MAX_PLACEHOLDERS:
                raise ExpressionError(f"the template has over {MAX_PLACEHOLDERS} placeholders")
            try:
                return _text(value)
            except ExpressionError as error:
                problems.append(Problem(path, str(error)))
        return lambda scope: value

    render = build(template, ())
    if problems:
        raise ExpressionError("the template is not valid", problems)
    return render


def condition_names(text: str) -> set[str]:
    """What a valid condition reads from its scope."""
    return {path[0] for path in condition_paths(text)}


@lru_cache(maxsize=4096)
def condition_paths(text: str) -> frozenset[tuple[str, ...]]:
    """The same names, each also with any field that is read from it."""
    from spotter.runtime.expressions.parser import paths  # Loads lark.

    return frozenset(paths(text))


def template_names(template: Any) -> set[str]:
    if isinstance(template, str):
        return set().union(*_pieces(template, condition_names)[1::2])
    members = template.values() if isinstance(template, dict) else template
    return (
        set().union(*map(template_names, members)) if isinstance(template, dict | list) else set()
    )


@lru_cache(maxsize=4096)
def _expression(text: str) -> Callable[[Scope], Any]:
    from spotter.runtime.expressions.parser import parse  # Loads lark.

    return parse(text)


def _text(text: str) -> Callable[[Scope], Any]:
    pieces = [piece for piece in _pieces(text, _expression) if piece]
    if len(pieces) == 1 and callable(only := pieces[0]):
        return lambda scope: _as_json(only(scope))
    return lambda scope: join((p if isinstance(p, str) else p(scope) for p in pieces), "", _in_text)


def _pieces(text: str, read: Callable[[str], Any]) -> list[Any]:
    """In turn, plain text and what `read` makes of a placeholder."""
    pieces, position = [], 0
    while (start := text.find("{{", position)) >= 0:
        end = _closing(text, start + 2)
        pieces += [text[position:start], read(text[start + 2 : end])]
        position = end + 2
    return [*pieces, text[position:]]


def _closing(text: str, start: int) -> int:
    """Where a placeholder ends, passing over the braces of its own objects and strings."""
    depth = 0
    for found in _BRACE_OR_STRING.finditer(text, start):
        if depth == 0 and text.startswith("}}", found.start()):
            return found.start()
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    raise ExpressionError("a '{{' is never closed")


def _in_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(_as_json(value), ensure_ascii=False, separators=(",", ":"))
    return str(value) if type(value) is int else to_text(value)


def _as_json(value: Any) -> Any:
    """The value as JSON.stringify would keep it."""
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, dict):
        return {name: _as_json(item) for name, item in value.items() if item is not UNDEFINED}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return None if value is UNDEFINED else value
