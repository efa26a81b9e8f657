"""Spotter: a SQL-first automation engine for coaching platforms, on PostgreSQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spotter.errors import Conflict, InvalidInput, NotFound, Problem, SpotterError
from spotter.runtime.task_errors import Interrupted, LeaseLost, Retry, TaskError

if TYPE_CHECKING:
    from spotter.app.api import Spotter
    from spotter.app.async_api import AsyncSpotter
    from spotter.coaching.delivery.senders import Message
    from spotter.coaching.events.handling import Outcome
    from spotter.db.hosts import dsn_of
    from spotter.runtime.triggers import Forbidden
    from spotter.runtime.worker.task import Task

__all__ = [
    "AsyncSpotter",
    "Conflict",
    "Forbidden",
    "Interrupted",
    "InvalidInput",
    "LeaseLost",
    "Message",
    "NotFound",
    "Outcome",
    "Problem",
    "Retry",
    "Spotter",
    "SpotterError",
    "Task",
    "TaskError",
    "dsn_of",
]

# Loaded on first use, so that `spotter --help` does not pay for psycopg and pydantic.
_HOMES = {
    "AsyncSpotter": "spotter.app.async_api",
    "Forbidden": "spotter.runtime.triggers",
    "Message": "spotter.coaching.delivery.senders",
    "Outcome": "spotter.coaching.events.handling",
    "Spotter": "spotter.app.api",
    "Task": "spotter.runtime.worker.task",
    "dsn_of": "spotter.db.hosts",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'spotter' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
