"""Prometheus metrics at /metrics, and a health check at /health."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socket import AF_INET, AF_INET6
from typing import Any

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from spotter.db.connection import Connection, deadline, describe
from spotter.db.templates import sql
from spotter.errors import SpotterError
from spotter.runtime.builtins import Gauge
from spotter.runtime.worker import logs
from spotter.runtime.worker.worker import Worker

_LABELS = ("app", "task")
_SECONDS_PER_READ = 3.0  # All must fit in the 10 s that Prometheus gives a scrape by default.


@contextmanager
def monitoring(worker: Worker, host: str, port: int) -> Iterator[None]:
    registry = CollectorRegistry()
    registry.register(_WorkerCollector(worker))
    ProcessCollector(registry=registry)

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            status, kind, body = 404, "text/plain", b"try /health or /metrics\n"
            if path == "/metrics":
                status, kind, body = 200, CONTENT_TYPE_LATEST, generate_latest(registry)
            elif path in ("/health", "/healthz"):
                ailments = "; ".join(worker.ailments())
                status, body = (503, f"{ailments}\n".encode()) if ailments else (200, b"ok\n")
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: Any, **__: Any) -> None:
            """Scrapes would drown the log."""

    class Server(ThreadingHTTPServer):
        address_family = AF_INET6 if ":" in host else AF_INET

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise SpotterError(f"cannot serve metrics on {host}:{port}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        logs.info("serving metrics", host=host, port=server.server_port)
        try:
            yield
        finally:
            server.shutdown()


class _WorkerCollector(Collector):
    """Reads the worker's plain counters at each scrape, so tasks pay nothing for metrics."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def collect(self) -> Iterator[Metric]:
        worker = self._worker
        yield GaugeMetricFamily(
            "spotter_healthy", "1 while this process works", worker.is_healthy()
        )
        yield CounterMetricFamily(
            "spotter_events_handled", "Events handled here", worker.router.handled
        )
        attempts = CounterMetricFamily(
            "spotter_task_attempts", "Attempts that ended here", labels=[*_LABELS, "outcome"]
        )
        for key, count in dict(worker.held.attempts.totals).items():
            attempts.add_metric(key, count)
        yield attempts
        sends = CounterMetricFamily(
            "spotter_sends", "Sends that ended here", labels=["route", "outcome"]
        )
        for courier in worker.couriers:
            for outcome in ("sent", "retry", "failed"):
                sends.add_metric([courier.route.name, outcome], courier.records.totals[outcome])
        yield sends

        readers: list[Callable[[Connection], Iterator[Metric]]] = [_backlog]
        readers += [partial(_bundled, each.gauges) for each in worker.bundles if each.gauges]
        for read in readers:
            try:
                with worker.context.pool.connection() as conn, deadline(conn, _SECONDS_PER_READ):
                    gauges = list(read(conn))
            except Exception as error:
                worker.context.troubles.note("some metrics could not be read", describe(error))
            else:
                yield from gauges


def _backlog(conn: Connection) -> Iterator[Metric]:
    backlog = sql("runtime/tasks#backlog").rows(conn)
    held_up = sql("runtime/tasks#held_up").rows(conn)
    for name, rows, column, text in (
        ("spotter_tasks_queued", backlog, "queued", "Tasks waiting, in the whole database"),
        ("spotter_tasks_running", backlog, "running", "Tasks claimed, in the whole database"),
        ("spotter_task_wait_seconds", backlog, "oldest_wait", "The oldest due task's wait"),
        ("spotter_task_held_up_seconds", held_up, "seconds", "The oldest set-back task's age"),
    ):
        gauge = GaugeMetricFamily(name, text, labels=_LABELS)
        for row in rows:
            gauge.add_metric([row.owner_id, row.identifier], getattr(row, column))
        yield gauge


def _bundled(read: Callable[[Connection], Iterable[Gauge]], conn: Connection) -> Iterator[Metric]:
    for gauge in read(conn):
        yield GaugeMetricFamily(gauge.name, gauge.description, float(gauge.value))
