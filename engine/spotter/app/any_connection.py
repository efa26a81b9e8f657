"""Lets every method of the API take the connection that the host holds."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from spotter.db.connection import Connection
from spotter.db.hosts import HostConnection, joining

Api = TypeVar("Api", bound=type)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def on_any_connection(api: Api) -> Api:
    """Each public method with a parameter `conn` is written for psycopg, and given that."""
    for name in dir(api):
        found = getattr(api, name)
        if name[0] != "_" and callable(found) and "conn" in inspect.signature(found).parameters:
            setattr(api, name, _joining(api, inspect.getattr_static(api, name)))
    return api


def method(
    function: Callable[Concatenate[Connection, Arguments], Result],
) -> "staticmethod[Concatenate[HostConnection, Arguments], Result]":
    """`staticmethod`, which also tells a type checker what the connection may be."""
    return staticmethod(function)


def _joining(api: type, member: Any) -> Any:
    if isinstance(member, staticmethod):
        return staticmethod(wraps(member.__func__)(lambda *a, **k: _call(member, *a, **k)))

    def joined(self: object, /, *arguments: Any, **named: Any) -> Any:
        return _call(member.__get__(self, api), *arguments, **named)

    if inspect.isfunction(member):
        return wraps(member)(joined)
    own = inspect.signature(member.__get__(None, api))  # An event function.
    self = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    joined.__signature__ = own.replace(parameters=[self, *own.parameters.values()])  # type: ignore[attr-defined]
    return joined


def _call(bound: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    given, *rest = arguments or [named.pop("conn", None)]
    if given is None and inspect.signature(bound).parameters["conn"].default is None:
        return bound(None, *rest, **named)
    with joining(given) as conn:
        return bound(conn, *rest, **named)
