"""Spotter: a SQL-first automation engine for coaching platforms, on PostgreSQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spotter.errors import InvalidInput, NotFound, SpotterError

if TYPE_CHECKING:
    from spotter.app.api import Spotter

__all__ = ["InvalidInput", "NotFound", "Spotter", "SpotterError"]

# Loaded on first use, so that `spotter --help` does not pay for psycopg and pydantic.
_HOMES = {"Spotter": "spotter.app.api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'spotter' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
