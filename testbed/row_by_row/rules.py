"""A studio's effective automations."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from testbed.row_by_row.standing import Standing

# type: (on by default, threshold, priority)
DEFAULTS = {
    "INACTIVE": (True, 7, 1),
    "NO_WORKOUT": (True, 7, 2),
    "PLAN_EXPIRING": (True, 7, 1),
    "TRAINING_PLAN_STALE": (True, 28, 3),
    "NUTRITION_PLAN_STALE": (True, 28, 3),
    "TECHNIQUE_VIDEO": (True, 0, 2),
    "MILESTONE": (True, 0, 3),
    "CALORIE_UNDER": (False, 20, 2),
    "CALORIE_OVER": (False, 20, 2),
    "AEROBIC_MISSED": (False, 30, 2),
    "NEW_CLIENT_IN_PLAN": (False, 3, 2),
    "PLAN_EXPIRED": (False, 14, 2),
    "TRAINING_DROPPED": (False, 50, 2),
}
_COOLDOWN_DAYS = {"CALORIE_UNDER": 7, "CALORIE_OVER": 7, "TRAINING_DROPPED": 28}
_ZONES = available_timezones()


@cache
def zone_of(*names: str | None) -> ZoneInfo:
    return ZoneInfo(next((name for name in names if name in _ZONES), "UTC"))


@dataclass
class Rule:
    studio: Any
    type: str
    block: int
    enabled: bool
    settings: dict[str, Any]
    now: datetime
    standing: Standing

    def resumed_at(self, client_id: str) -> datetime | None:
        return self.standing.resumed_at(client_id, self.type)

    @property
    def cooldown(self) -> timedelta:
        return timedelta(self.settings.get("cooldownDays", _COOLDOWN_DAYS.get(self.type, 0)))

    @property
    def threshold(self) -> Decimal:
        return Decimal(str(self.settings.get("thresholdValue", DEFAULTS[self.type][1])))

    @property
    def span(self) -> timedelta:
        return timedelta(**{self.settings.get("thresholdUnit", "days"): float(self.threshold)})

    @property
    def message(self) -> str | None:
        return self.settings.get("notifyBody") if self.settings.get("notify") else None


def effective_rules(
    studio: Any, stored: dict[str, Any], now: datetime, standing: Standing
) -> list[Rule]:
    """Each type's blocks from the highest down, so that the first to start sends the message."""
    rules = []
    for type, (on, _, _) in DEFAULTS.items():
        automation = stored.get(type, {"enabled": on})
        blocks = [
            {"ordinal": n, **block} for n, block in enumerate(automation.get("tasks") or [{}])
        ]
        for block in sorted(blocks, key=lambda block: -block["ordinal"]):
            enabled = automation.get("enabled", True) and block.get("enabled", True)
            rules.append(
                Rule(studio, type, block["ordinal"], enabled, automation | block, now, standing)
            )
    return rules
