"""Keeping one studio's failure from the others in the same statement."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import psycopg

from spotter.db.connection import Connection, atomic, describe

Result = TypeVar("Result")


def isolating(
    conn: Connection, keys: Sequence[str], attempt: Callable[[Sequence[str]], Result]
) -> tuple[list[Result], dict[str, str]]:
    """Run `attempt` on all keys, halving a set that fails until the causes stand alone.

    Returns the results of the sets that passed, and the error of each key that did not.
    """
    results: list[Result] = []
    errors: dict[str, str] = {}

    def error_in(some: Sequence[str]) -> str | None:
        try:
            with atomic(conn):
                results.append(attempt(some))
        except psycopg.Error as error:
            if conn.closed:
                raise
            return describe(error)
        return None

    def narrow(some: Sequence[str], error: str) -> None:
        if len(some) == 1:
            errors[some[0]] = error
            return
        for half in (some[: len(some) // 2], some[len(some) // 2 :]):
            if (found := error_in(half)) is not None:
                narrow(half, found)

    if keys and (error := error_in(keys)) is not None:
        # What fails with no key at all, such as a dropped or locked table, fails for every key.
        if len(keys) > 1 and error_in([]) is not None:
            errors = dict.fromkeys(keys, error)
        else:
            narrow(keys, error)
    return results, errors
