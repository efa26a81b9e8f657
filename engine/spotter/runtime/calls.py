"""Calls of the SQL functions, each written once for plain and for async connections.

Such a call is a generator. It yields statements and is sent their rows, but does no I/O itself.
`blocking` and `awaiting` make a function of it, which takes the connection first.
"""

import inspect
from collections.abc import Callable, Coroutine, Generator, Sequence
from contextlib import nullcontext
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from spotter.db.connection import Connection, atomic_async, deadline
from spotter.db.hosts import HostConnection, joining_async
from spotter.db.statement import Statement
from spotter.paging import Row
from spotter.runtime.payloads import as_our_errors, refusals

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Request(NamedTuple):
    statement: Statement
    values: dict[str, Any]


Call = Generator[Sequence[Request], list[Row], Result]
"""The requests of one yield are all or nothing, and a refusal leaves the transaction usable."""


def ask(statement: Statement, /, **values: Any) -> Call[list[Row]]:
    return (yield [Request(statement, values)])


def run(conn: Connection, call: Call[Result]) -> Result:
    try:
        requests = next(call)
        while True:
            with refusals(conn, statements=len(requests)):
                rows = [row for each, values in requests for row in each.rows(conn, **values)]
            requests = call.send([row._asdict() for row in rows])
    except StopIteration as end:
        result: Result = end.value
        return result


def blocking(
    call: Callable[Arguments, Call[Result]], *, seconds: float | None = None
) -> Callable[Concatenate[Connection, Arguments], Result]:
    """`seconds` is for a call that may take longer than the engine's connections usually wait."""

    def function(conn: Connection, /, *given: Arguments.args, **named: Arguments.kwargs) -> Result:
        with deadline(conn, seconds) if seconds else nullcontext():
            return run(conn, call(*given, **named))

    _describe(function, call)
    return function


def awaiting(
    call: Callable[Arguments, Call[Result]],
) -> "staticmethod[Concatenate[HostConnection, Arguments], Coroutine[Any, Any, Result]]":
    async def function(
        conn: HostConnection, /, *given: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        steps = call(*given, **named)
        async with joining_async(conn) as driver:
            try:
                requests = next(steps)
                while True:
                    rows = []
                    with as_our_errors():
                        async with atomic_async(driver):
                            for each, values in requests:
                                rows += await each.rows_async(driver, **values)
                    requests = steps.send([row._asdict() for row in rows])
            except StopIteration as end:
                result: Result = end.value
                return result

    _describe(function, call)
    return staticmethod(function)


def _describe(function: Any, call: Callable[..., Any]) -> None:
    """For `help` and `inspect`."""
    conn = inspect.Parameter("conn", inspect.Parameter.POSITIONAL_ONLY)
    parameters = [conn, *inspect.signature(call).parameters.values()]
    wraps(call)(function).__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
