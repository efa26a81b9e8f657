"""Numbers that `SPOTTER_*` variables may set."""

import os

from spotter.errors import InvalidInput

_DAY = 86_400


def setting(name: str, default: float, least: float, most: float) -> float:
    text = os.environ.get(f"SPOTTER_{name}") or str(default)
    if not text.replace(".", "", 1).isdecimal() or not least <= float(text) <= most:
        raise InvalidInput(f"SPOTTER_{name} must be a number from {least} to {most}")
    return float(text)


def statement_timeout() -> float:
    """Seconds that the server gives one coaching statement."""
    return setting("STATEMENT_TIMEOUT", 30, 0.001, _DAY)


def database_timeout() -> float:
    """Seconds of silence after which either end gives a connection up. By default it outlasts
    the statement timeout, so that a slow statement fails with the server's own error."""
    return setting("DATABASE_TIMEOUT", max(60, statement_timeout() + 10), 0.1, 2 * _DAY)
