"""PgQueuer and Procrastinate, each filled and then drained by one worker process of its own."""

import logging
import multiprocessing
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import asyncpg
import pgqueuer
import procrastinate
import psycopg
import uvloop
from pgqueuer.types import QueueExecutionMode
from psycopg.conninfo import conninfo_to_dict

from spotter.db.connection import connect

CHUNK = 10_000
SINGLES = 500

Rates = tuple[float, float, float]
"""Tasks a second: enqueued in bulk, enqueued with a commit each, and drained."""


def run_pgqueuer(dsn: str, count: int, driver: str, batch_size: int) -> Rates:
    bulk, single = uvloop.run(_fill_pgqueuer(dsn, count, driver))
    _in_own_process(dsn, _drain_pgqueuer, driver, batch_size)
    return (
        bulk,
        single,
        drain_rate(
            dsn,
            count + SINGLES,
            """
        SELECT count(*) FILTER (WHERE status = 'successful'), max(created) - min(created)
        FROM pgqueuer_log WHERE status <> 'queued'
        """,
        ),
    )


def run_procrastinate(dsn: str, count: int, concurrency: int) -> Rates:
    bulk, single = uvloop.run(_fill_procrastinate(dsn, count))
    _in_own_process(dsn, _drain_procrastinate, concurrency)
    return (
        bulk,
        single,
        drain_rate(
            dsn,
            count + SINGLES,
            """
        SELECT count(*) FILTER (WHERE type = 'succeeded'), max(at) - min(at)
        FROM procrastinate_events WHERE type <> 'deferred'
        """,
        ),
    )


def settle(dsn: str) -> None:
    """Every contender starts its drain with fresh statistics and nothing left to write."""
    with connect(dsn) as conn:
        conn.execute("ANALYZE")
        conn.execute("CHECKPOINT")


def drain_rate(dsn: str, expected: int, query: str) -> float:
    """From the first claim to the last outcome, as the contender itself recorded them."""
    with connect(dsn) as conn:
        [(done, took)] = conn.execute(query).fetchall()
    if done != expected:
        raise SystemExit(f"{done} tasks succeeded, not {expected}")
    return float(done / took.total_seconds())


def _in_own_process(dsn: str, drain: Callable[..., Any], *arguments: Any) -> None:
    settle(dsn)
    process = multiprocessing.get_context("spawn").Process(
        target=_run, args=(drain, dsn, *arguments)
    )
    process.start()
    process.join()


def _run(drain: Callable[..., Any], *arguments: Any) -> None:
    logging.disable(logging.WARNING)
    uvloop.run(drain(*arguments))


async def _queries(dsn: str, driver: str) -> tuple[pgqueuer.Queries, Any]:
    if driver == "psycopg":
        conn = await psycopg.AsyncConnection.connect(dsn, autocommit=True)
        return pgqueuer.Queries(pgqueuer.PsycopgDriver(conn)), conn
    parts = conninfo_to_dict(dsn)
    address = {"database": parts.pop("dbname"), **parts}
    if driver == "asyncpg pool":
        pool = await asyncpg.create_pool(**address, min_size=4, max_size=4)
        return pgqueuer.Queries(pgqueuer.AsyncpgPoolDriver(pool)), pool
    conn = await asyncpg.connect(**address)
    return pgqueuer.Queries(pgqueuer.AsyncpgDriver(conn)), conn


async def _fill_pgqueuer(dsn: str, count: int, driver: str) -> tuple[float, float]:
    queries, conn = await _queries(dsn, driver)
    await queries.install()
    began = time.perf_counter()
    for start in range(0, count, CHUNK):
        payloads = [b'{"n": %d}' % n for n in range(start, min(start + CHUNK, count))]
        await queries.enqueue(["noop"] * len(payloads), payloads, [0] * len(payloads))
    between = time.perf_counter()
    for n in range(SINGLES):
        await queries.enqueue("noop", b'{"n": %d}' % n)
    ended = time.perf_counter()
    await conn.close()
    return count / (between - began), SINGLES / (ended - between)


async def _drain_pgqueuer(dsn: str, driver: str, batch_size: int) -> None:
    queries, conn = await _queries(dsn, driver)
    manager = pgqueuer.QueueManager(queries)

    @manager.entrypoint("noop")
    async def noop(job: pgqueuer.Job) -> None:
        pass

    await manager.run(
        batch_size=batch_size,
        mode=QueueExecutionMode.drain,
        dequeue_timeout=timedelta(seconds=1),
        log_aggregation_interval=timedelta(0),
    )
    await conn.close()


async def _noop(n: int) -> None:
    pass


def _procrastinate(dsn: str) -> tuple[procrastinate.App, Any]:
    app = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=dsn))
    return app, app.task(name="noop")(_noop)


async def _fill_procrastinate(dsn: str, count: int) -> tuple[float, float]:
    app, noop = _procrastinate(dsn)
    async with app.open_async():
        await app.schema_manager.apply_schema_async()
        began = time.perf_counter()
        await noop.batch_defer_async(*({"n": n} for n in range(count)))
        between = time.perf_counter()
        for n in range(SINGLES):
            await noop.defer_async(n=n)
        return count / (between - began), SINGLES / (time.perf_counter() - between)


async def _drain_procrastinate(dsn: str, concurrency: int) -> None:
    app, _ = _procrastinate(dsn)
    async with app.open_async():
        await app.run_worker_async(wait=False, concurrency=concurrency)
