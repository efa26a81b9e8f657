"""JSON on its way into the runtime's tables."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any

import orjson
import psycopg

from spotter.db.connection import Connection, atomic, commits_at_once, describe
from spotter.documents import MAX_NESTING, UNSTORABLE_TEXT, as_plain, require_storable
from spotter.errors import InvalidInput, NotFound, Problem

MAX_BYTES = 2**20
BATCH_BYTES = 8 * 2**20

dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=as_plain).encode

Json = orjson.Fragment
"""Text that is JSON already, for `assemble` to take as it is."""


class RefusedValue(InvalidInput):
    """In PostgreSQL's own words, which may quote a row that the statement came across."""


def assemble(**members: Any) -> str:
    """A JSON object of the engine's own values. What users give goes through `encode` first."""
    return orjson.dumps(members).decode()


def encode(value: Any, what: str) -> str:
    """JSON text that jsonb accepts and that is within the size limit."""
    try:
        text = dumps(value)
        size = len(text.encode())
    except (TypeError, ValueError, RecursionError) as error:
        if "Circular" not in str(error):
            require_storable(value, what, only_json=True)
        raise InvalidInput(f"{what} is not JSON: {error}") from None
    if size > MAX_BYTES:
        raise InvalidInput(f"{what} is larger than 1 MB")
    if "\\u0000" in text or (size > 128 and text.count("{") + text.count("[") > MAX_NESTING):
        require_storable(value, what)
    return text


def encode_data(data: Any) -> str:
    if data is None:
        return "{}"
    if not isinstance(data, dict):
        raise InvalidInput("data must be a JSON object")
    return encode(data, "data")


def batches(texts: list[str]) -> Iterator[list[str]]:
    """At least one part, each small enough for a single jsonb value."""
    start = size = 0
    for position, text in enumerate(texts):
        if size > BATCH_BYTES:
            yield texts[start:position]
            start, size = position, 0
        size += len(text)
    yield texts[start:]


def storable(text: str, limit: int) -> str:
    """Any text, cut to length and with what jsonb cannot hold spelled as an escape."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} ... {text[-limit // 2 :]}"
    return UNSTORABLE_TEXT.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def timestamp(moment: datetime) -> str:
    """A time as JavaScript's toISOString spells it, so that conditions can compare it as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@contextmanager
def refusals(conn: Connection, statements: int = 1) -> Iterator[None]:
    """Turn the database's refusal into our error, leaving the caller's transaction usable."""
    alone = commits_at_once(conn) and statements == 1
    with as_our_errors(), nullcontext() if alone else atomic(conn):
        yield


@contextmanager
def as_our_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.errors.NoDataFound as error:
        raise NotFound(describe(error), error.diag.column_name) from None
    except psycopg.DataError as error:
        if path := error.diag.column_name:  # A function names the argument that is wrong.
            steps = tuple(int(s) if s.isdecimal() else s for s in re.findall(r"\w+", path))
            problem = Problem(steps, describe(error).removeprefix(f"{path}: "))
            raise InvalidInput("nothing was changed", [problem]) from None
        ours = error.diag.source_function == "exec_stmt_raise"
        raise (InvalidInput if ours else RefusedValue)(describe(error)) from None
    except UnicodeEncodeError:
        raise InvalidInput("text holds half a surrogate pair") from None
