"""Turning an expression's text into a tree of closures."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from spotter.runtime.expressions import values
from spotter.runtime.expressions.members import METHODS, member
from spotter.runtime.expressions.values import UNDEFINED, ExpressionError, to_text, truthy

MAX_LENGTH = 4000
MAX_DEPTH = 32

Evaluate = Callable[[Mapping[str, Any]], Any]
Step = Callable[[Any, Mapping[str, Any]], Any]

_LITERALS = {
    "true": True,
    "false": False,
    "null": None,
    "undefined": UNDEFINED,
    "NaN": math.nan,
    "Infinity": math.inf,
}
_FORBIDDEN = {"constructor", "prototype", "__proto__"}
_KEYWORDS = {"this", "new", "typeof", "void", "delete", "function", "class", "import", "await"}
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\}|(.))")
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True))
# The value at which each short-circuit operator stops.
_STOPS: dict[str, Callable[[Any], bool]] = {
    "either": truthy,
    "both": lambda value: not truthy(value),
    "fallback": lambda value: not values.is_missing(value),
}


def parse(text: str) -> Evaluate:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_LENGTH} characters")
    if not text.strip():
        raise ExpressionError("the expression is empty")
    try:
        return _build(_parser().parse(text), 0)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise ExpressionError("the expression ends too soon") from None
        at = error.pos_in_stream or 0
        raise ExpressionError(f"unexpected {text[at : at + 20]!r} at character {at + 1}") from None


def paths(text: str) -> set[tuple[str, ...]]:
    """Each name that a valid expression reads from its scope, alone and with its first field."""
    found: set[tuple[str, ...]] = set()
    for node in _parser().parse(text).iter_subtrees():
        parts: list[Any] = node.children
        if node.data == "name":
            found.add((str(parts[0]),))
        elif node.data == "path":
            start, step = parts[0], _step(parts[1], 0)
            if start.data == "name" and isinstance(step, str):
                found.add((str(start.children[0]), step))
    return {path for path in found if path[0] not in _LITERALS}


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


def _build(node: Any, depth: int) -> Evaluate:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep")
    kind, parts = node.data, node.children
    if kind == "path":
        return _path(_build(parts[0], depth + 1), parts[1:], depth)
    if kind == "record":
        fields = {_key(key): _build(item, depth + 1) for key, item in (p.children for p in parts)}
        return lambda scope: dict(zip(fields, values.gather(fields.values(), scope), strict=True))
    if kind == "name" and parts[0] not in _LITERALS:
        if (name := _key(parts[0])) in _KEYWORDS:
            raise ExpressionError(f"{name!r} is not allowed")
        return lambda scope: scope.get(name, UNDEFINED)
    if kind in ("name", "number", "string"):
        constant = _LITERALS[parts[0]] if kind == "name" else _literal(parts[0])
        return lambda scope: constant

    operands = [_build(part, depth + 1) for part in parts if isinstance(part, Tree)]
    if kind == "array":
        return lambda scope: values.gather(operands, scope)
    if kind == "choice":
        test, then, otherwise = operands
        return lambda scope: then(scope) if truthy(test(scope)) else otherwise(scope)
    if kind == "unary":
        apply, operand = values.UNARY[parts[0]], operands[0]
        return lambda scope: apply(operand(scope))
    if kind in _STOPS:
        return _short_circuit(operands, _STOPS[kind])
    return _fold(operands, [values.BINARY[sign] for sign in parts[1::2]])


def _short_circuit(operands: list[Evaluate], stops: Callable[[Any], bool]) -> Evaluate:
    *leading, last = operands

    def evaluate(scope: Mapping[str, Any]) -> Any:
        for operand in leading:
            if stops(value := operand(scope)):
                return value
        return last(scope)

    return evaluate


def _fold(operands: list[Evaluate], operators: list[Callable[[Any, Any], Any]]) -> Evaluate:
    first, rest = operands[0], list(zip(operators, operands[1:], strict=True))

    def evaluate(scope: Mapping[str, Any]) -> Any:
        value = first(scope)
        for apply, operand in rest:
            value = apply(value, operand(scope))
        return value

    return evaluate


def _path(start: Evaluate, nodes: list[Any], depth: int) -> Evaluate:
    steps = [_step(node, depth + 1) for node in nodes]

    def evaluate(scope: Mapping[str, Any]) -> Any:
        value = start(scope)
        for step in steps:
            value = member(value, step) if isinstance(step, str) else step(value, scope)
        return value

    return evaluate


def _step(node: Any, depth: int) -> str | Step:
    first, *arguments = node.children
    if node.data == "field":
        return _key(first)
    if node.data == "index":
        if first.data == "string":
            return _key(first.children[0])
        index = _build(first, depth)
        return lambda value, scope: member(value, to_text(index(scope)))
    if first not in METHODS:
        raise ExpressionError(f"{first}() is not allowed; the methods are {', '.join(METHODS)}")
    by_type = METHODS[first]
    given = [_build(argument, depth) for argument in arguments]
    one, two, *_ = [*given, _undefined, _undefined]

    def call(value: Any, scope: Mapping[str, Any]) -> Any:
        method = by_type.get(type(value))
        return method(value, one(scope), two(scope)) if method else UNDEFINED

    return call


def _undefined(_scope: Mapping[str, Any]) -> Any:
    return UNDEFINED


def _key(token: Token) -> str:
    key = str(token) if token.type == "NAME" else to_text(_literal(token))
    if key in _FORBIDDEN:
        raise ExpressionError(f"{key!r} is not allowed")
    return key


def _literal(token: Token) -> str | float:
    if token.type == "NUMBER":
        return values.to_number(str(token))
    return values.from_utf16(values.utf16(_ESCAPE.sub(_unescape, token[1:-1])))


def _unescape(found: re.Match[str]) -> str:
    digits, letter = found[1] or found[2] or found[3], found[4]
    if digits and int(digits, 16) <= 0x10FFFF:
        return chr(int(digits, 16))
    if digits or letter in "xu123456789":
        raise ExpressionError(f"{found[0]} is not a valid escape")
    return _ESCAPED.get(letter, letter)
