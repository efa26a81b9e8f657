"""Structured log lines."""

import json
import logging
import threading
from datetime import UTC, datetime
from time import monotonic
from typing import Any

from spotter.runtime.payloads import timestamp

_logger = logging.getLogger("spotter.worker")

_SECONDS_BETWEEN_REMINDERS = 600.0
_MOST_CAUSES = 1000


def info(message: str, **fields: Any) -> None:
    _log(_logger, logging.INFO, message, fields)


def warning(message: str, **fields: Any) -> None:
    _log(_logger, logging.WARNING, message, fields)


def _log(logger: logging.Logger, level: int, message: str, fields: dict[str, Any]) -> None:
    logger.log(level, "%s %s", message, fields, extra={"event": message, "fields": fields})


class Troubles:
    """One line for each cause, however many threads and tasks meet it. While it lasts, a reminder
    says how often it was met since."""

    def __init__(self, logger: logging.Logger = _logger) -> None:
        self._logger = logger
        self._causes: dict[str, tuple[float, int]] = {}
        self._lock = threading.Lock()

    def note(self, message: str, error: str, *, routine: bool = False, **fields: Any) -> None:
        with self._lock:
            quiet_until, unlogged = self._causes.pop(error, (float("-inf"), 0))
            if monotonic() < quiet_until:
                self._causes[error] = (quiet_until, unlogged + 1)
                return
            self._causes[error] = (monotonic() + _SECONDS_BETWEEN_REMINDERS, 0)
            if len(self._causes) > _MOST_CAUSES:
                del self._causes[next(iter(self._causes))]
        level = logging.INFO if routine else logging.WARNING
        _log(self._logger, level, message, {**fields, "error": error, "count": unlogged + 1})


def log_json_lines() -> None:
    """Send everything that this process logs to standard error, one JSON object a line."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("spotter").setLevel(logging.INFO)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": timestamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": getattr(record, "event", None) or record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
