"""Keeping one studio's failure from the others in the same statement."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import psycopg

from spotter.db.connection import Connection, atomic
from spotter.db.faults import PassingFault, is_passing

Result = TypeVar("Result")
Errors = dict[str, Exception]

# Finds one slow studio among 256 in two more timeouts, where halving would take eight.
_PARTS = 16


class TooSlow(PassingFault):
    """A statement timed out. Its studios should be let go, and tried again in parts."""


def in_ever_smaller_parts(
    keys: Sequence[str], work: Callable[[Sequence[str]], Result]
) -> Iterator[Result]:
    """`work` is a whole transaction. One that is too slow goes last, in parts."""
    parts = deque([keys])
    while parts:
        try:
            yield work(part := parts.popleft())
        except TooSlow:
            parts += in_parts(part)


def in_parts(keys: Sequence[str]) -> list[Sequence[str]]:
    size = math.ceil(len(keys) / _PARTS)
    return [keys[start : start + size] for start in range(0, len(keys), size)]


def isolating(
    conn: Connection,
    keys: Sequence[str],
    attempt: Callable[[Sequence[str]], Result],
    *,
    let_go_if_slow: bool = False,
) -> tuple[list[Result], Errors]:
    """Run `attempt` on all keys, cutting up a set that fails until the causes stand alone.

    Returns the results of the sets that passed, and the error of each key that did not.
    """
    results: list[Result] = []
    errors: Errors = {}

    def error_in(some: Sequence[str]) -> Exception | None:
        try:
            with atomic(conn):
                results.append(attempt(some))
        except (psycopg.Error, PassingFault) as error:
            if conn.closed:
                raise
            if let_go_if_slow and isinstance(error, psycopg.errors.QueryCanceled):
                raise TooSlow("a statement timed out") from error
            return error
        return None

    def narrow(some: Sequence[str]) -> None:
        if (error := error_in(some)) is None:
            return
        # A lock or a full disk is no studio's fault. Nor is what fails with no studio at all.
        shared = is_passing(error) and not isinstance(error, psycopg.errors.QueryCanceled)
        if len(some) == 1 or shared or (some is keys and error_in([])):
            errors.update(dict.fromkeys(some, error))
        else:
            for part in in_parts(some):
                narrow(part)

    if keys:
        narrow(keys)
    return results, errors
