"""Sorting errors into passing ones, which the same work gets past later, and lasting ones."""

import shlex

import psycopg

from spotter.errors import SpotterError

# SQLSTATE codes, or the two characters of a whole class.
_PASSING_STATES = (
    "08",  # A lost connection, or a pooler with none to give.
    "25006",  # A read-only database, as during a failover.
    "25P03",  # idle_in_transaction_session_timeout
    "25P04",  # transaction_timeout
    "40",  # A deadlock or serialization failure.
    "53",  # No disk, memory or connections left.
    "55006",  # An object in use.
    "55P03",  # lock_timeout, or NOWAIT.
    "57",  # statement_timeout, a cancelled statement, a shutdown.
    "58030",  # An I/O error.
)


class PassingFault(SpotterError):
    """Nothing is wrong with the work itself: it can be done once this is over."""


class MissingPrivilege(SpotterError):
    def __init__(self, cause: str, role: str) -> None:
        super().__init__(cause, role)

    def __str__(self) -> str:
        cause, role = self.args
        return (
            f"{cause}. For the whole Python API, run `spotter grant {shlex.quote(role)} python`, "
            "and let the role select from the tables that the sources read"
        )


def is_passing(error: BaseException) -> bool:
    if not isinstance(error, psycopg.Error):
        return isinstance(error, PassingFault)
    if error.sqlstate is None:  # The server said nothing: the connection broke.
        return isinstance(error, psycopg.OperationalError)
    return error.sqlstate.startswith(_PASSING_STATES) or is_stale_plan(error)


def is_stale_plan(error: BaseException) -> bool:
    """A column changed its type under a prepared statement, which must be prepared afresh."""
    return (
        isinstance(error, psycopg.errors.FeatureNotSupported)
        and error.diag.source_function == "RevalidateCachedQuery"
    )
