"""How long, and how heavily, a coaching transaction may use the database."""

import json
from dataclasses import dataclass, field

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.environment import database_timeout, setting, statement_timeout

# Each studio takes an advisory lock, and all sessions share room for about 6,400.
STUDIOS_PER_BATCH = 500
# PostgreSQL reads 0 as no limit. Column grants rule out LOCK ... NOWAIT.
NO_WAIT = 0.001


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    statement: float = field(default_factory=statement_timeout)
    lock: float = field(default_factory=lambda: setting("LOCK_TIMEOUT", 5, 0.001, 86400))
    blocking: float = field(default_factory=lambda: setting("BLOCKING_TIMEOUT", 2, 0.1, 86400))
    """How long a transaction of ours may keep the host waiting."""

    def settings(self) -> dict[str, str]:
        return {
            "statement_timeout": as_setting(self.statement),
            "lock_timeout": as_setting(self.lock),
            # JIT and parallel workers cost more than they save on statements this short.
            "jit": "off",
            "max_parallel_workers_per_gather": "0",
            "enable_memoize": "off",  # No look-up is made twice.
            # A plan is run once for each studio, so the index pages that it needs are in memory.
            "random_page_cost": "1.1",
            "plan_cache_mode": "force_custom_plan",
            "work_mem": "64MB",
            "TimeZone": "UTC",
        }

    def while_held(self, own: bool) -> dict[str, str] | None:
        """The settings once a host's table is locked, which a frozen process must let go."""
        idle = {"idle_in_transaction_session_timeout": as_setting(self.blocking + 1)}
        return {"lock_timeout": as_setting(self.lock), **(idle if own else {})}

    @property
    def deadline(self) -> float:
        """On the client's side. It outlasts a statement timeout that was passed in code."""
        return self.statement + 10 if self.statement > statement_timeout() else database_timeout()


@dataclass(frozen=True)
class NoWaiting(Timeouts):
    """For an event function. Its statements are small, so it keeps the connection's plans."""

    lock: float = NO_WAIT

    def settings(self) -> dict[str, str]:
        return {"lock_timeout": as_setting(self.lock)}

    def while_held(self, own: bool) -> None:
        return None


def change_settings(conn: Connection, settings: dict[str, str]) -> None:
    sql("coaching/transaction#set").run(conn, settings=json.dumps(settings))


def as_setting(seconds: float) -> str:
    return f"{round(seconds * 1000)}ms"
