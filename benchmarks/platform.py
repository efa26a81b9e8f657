"""What the coaching benchmarks share: a server, a synthetic platform on it, and a stopwatch."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from spotter import Spotter
from spotter.app.demo.platform import make_platform
from spotter.db.connection import Connection, connect
from spotter.db.embedded import EmbeddedServer

NOW = datetime(2026, 6, 10, 9, tzinfo=UTC)
# With the seven that are on by default, these make ten.
SWITCHED_ON = ("CALORIE_UNDER", "CALORIE_OVER", "AEROBIC_MISSED")

SETTINGS = {"shared_buffers": "3GB", "max_wal_size": "8GB"}


def size_options(command: Any) -> Any:
    for name, default in (("--seed", 1), ("--trainees", 200_000), ("--studios", 2000)):
        command = click.option(name, default=default, show_default=True)(command)
    return command


@contextmanager
def server(**settings: str) -> Iterator[str]:
    """A throwaway server with fsync on. Yields its DSN."""
    folder = Path(tempfile.mkdtemp(prefix="spotter-bench-"))
    folder.chmod(0o755)
    try:
        with EmbeddedServer(folder, SETTINGS | settings).running() as dsn:
            with connect(dsn) as conn:
                version = conn.info.parameter_status("server_version")
            print(f"PostgreSQL {version}, {os.cpu_count()} cores", flush=True)
            yield dsn
    finally:
        shutil.rmtree(folder)


def build(
    conn: Connection,
    *,
    studios: int,
    trainees: int,
    seed: int,
    days: int = 28,
    analyse: bool = True,
    now: datetime = NOW,
) -> None:
    make_platform(conn, studios=studios, trainees=trainees, seed=seed, now=now, days=days)
    configure(conn, [{"type": type} for type in SWITCHED_ON])
    if analyse:
        settle(conn)


def configure(conn: Connection, automations: list[dict[str, Any]]) -> None:
    """Save the same automations for every studio."""
    studios = conn.execute("SELECT id FROM spotter_source.studios").fetchall()
    Spotter().save_automations(
        conn, [{"studioId": id, **each} for (id,) in studios for each in automations]
    )


def settle(conn: Connection) -> None:
    """Do now what autovacuum and the checkpointer would do in the middle of a timing."""
    conn.execute("VACUUM ANALYZE")
    conn.execute("CHECKPOINT")


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
