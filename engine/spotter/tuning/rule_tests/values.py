"""A value in a test file, as JSON for a column of some type."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

NULL = "null"
"""TOML has no null of its own."""

_STEP = re.compile(r"\s*([+-])\s*(\d+(?:\.\d+)?)\s*(week|day|hour|minute|second|microsecond)s?\s*")
_TIMES = ("timestamptz", "timestamp with time zone")
_INFINITE = ("infinity", "-infinity")


def moment(value: object, now: datetime | None) -> datetime:
    """A time, a date or, given `now`, a text such as "now - 7 days". UTC unless it says."""
    with suppress(ValueError, OverflowError):
        if now and isinstance(value, str) and _STEP.sub("", value).strip() == "now":
            for sign, amount, unit in _STEP.findall(value):
                now += timedelta(**{f"{unit}s": float(sign + amount)})
            return now
        if isinstance(value, str | date):
            parsed = datetime.fromisoformat(str(value))
            return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    relative = ', or "now - 7 days + 1 hour"' if now else ""
    raise ValueError(f"{spell(value)} is not a time: write 2026-06-01T09:00:00Z{relative}")


def for_column(value: Any, kind: str, now: datetime) -> Any:
    """Raises ValueError for the wrong shape. Whether the rest fits is PostgreSQL's to say."""
    if value == NULL or kind in ("json", "jsonb"):
        return as_json(value)
    if kind.endswith("[]"):
        if not isinstance(value, list):
            raise ValueError(f"must be a list, since the column is {kind}")
        return [for_column(member, kind.removesuffix("[]"), now) for member in value]
    if isinstance(value, list | dict) or (isinstance(value, bool) and kind != "boolean"):
        raise ValueError(f"{spell(value)} does not fit a column of type {kind}")
    if kind in ("text", "character varying") and isinstance(value, int):
        return str(value)  # So that an id is the same with or without its quotes.
    if kind in (*_TIMES, "date") and value not in _INFINITE:
        at = moment(value, now)
        return (at.date() if kind == "date" else at).isoformat()
    return as_json(value)


def as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: as_json(member) for name, member in value.items()}
    if isinstance(value, list):
        return [as_json(member) for member in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return None if value == NULL else value


def spell(value: Any) -> str:
    return json.dumps(as_json(value), ensure_ascii=False)
