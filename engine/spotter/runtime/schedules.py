"""When a schedule's buckets fall. `config` is a schedule trigger's, as JSON."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def next_bucket(config: Mapping[str, Any], after: datetime) -> datetime | None:
    return next(_buckets(config, after), None)


def latest_bucket(config: Mapping[str, Any], earliest: datetime, now: datetime) -> datetime:
    """The last bucket up to `now`, given that `earliest` is one. Looks back in growing steps."""
    window, latest = timedelta(minutes=1), earliest
    while True:
        start = max(now.astimezone(UTC) - window, earliest)
        for bucket in _buckets(config, start):
            if bucket > now:
                break
            latest = bucket
        if latest > earliest or start == earliest:
            return latest
        window *= 8


def _buckets(config: Mapping[str, Any], after: datetime) -> Iterator[datetime]:
    after = after.astimezone(UTC)
    if config["kind"] == "interval":
        step = timedelta(**{config["unit"]: config["interval"]})
        bucket = _EPOCH + (after - _EPOCH) // step * step
        while True:
            yield (bucket := bucket + step)
    zone = ZoneInfo(config.get("timezone") or "UTC")
    for local in CronSim(config["expression"], after.astimezone(zone)):
        # Started inside a repeated hour, cronsim can name a time from its first pass.
        if (bucket := local.astimezone(UTC)) > after:
            yield bucket
