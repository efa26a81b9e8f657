"""How long, and how heavily, a coaching transaction may use the database."""

import os
from dataclasses import dataclass, field

from spotter.errors import InvalidInput

# Each studio takes an advisory lock, and all sessions share room for about 6,400.
STUDIOS_PER_BATCH = 500


def setting(name: str, default: float, least: float, most: float) -> float:
    text = os.environ.get(f"SPOTTER_{name}") or str(default)
    if not text.replace(".", "", 1).isdecimal() or not least <= float(text) <= most:
        raise InvalidInput(f"SPOTTER_{name} must be a number from {least} to {most}")
    return float(text)


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    statement: float = field(default_factory=lambda: setting("STATEMENT_TIMEOUT", 30, 0.001, 86400))
    lock: float = field(default_factory=lambda: setting("LOCK_TIMEOUT", 5, 0.001, 86400))

    def settings(self) -> dict[str, str]:
        return {
            "statement_timeout": f"{round(self.statement * 1000)}ms",
            "lock_timeout": f"{round(self.lock * 1000)}ms",
            # A frozen process must not keep its studios locked.
            "idle_in_transaction_session_timeout": "60s",
            # JIT and parallel workers cost more than they save on statements this short.
            "jit": "off",
            "max_parallel_workers_per_gather": "0",
            "plan_cache_mode": "force_custom_plan",
            "work_mem": "64MB",
            "TimeZone": "UTC",
        }


@dataclass(frozen=True)
class NoWaiting(Timeouts):
    """For an event function. Its statements are small, so it keeps the connection's plans."""

    # Far under deadlock_timeout, so the caller gives way before anyone is chosen as a victim.
    lock: float = 0.025

    def settings(self) -> dict[str, str]:
        return {"lock_timeout": super().settings()["lock_timeout"]}
