"""Structured log lines."""

import json
import logging
from datetime import UTC, datetime
from typing import Any

from spotter.runtime.payloads import timestamp

_logger = logging.getLogger("spotter.worker")


def info(message: str, **fields: Any) -> None:
    _logger.info("%s %s", message, fields, extra={"event": message, "fields": fields})


def warning(message: str, **fields: Any) -> None:
    _logger.warning("%s %s", message, fields, extra={"event": message, "fields": fields})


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
