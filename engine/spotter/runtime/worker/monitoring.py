"""Prometheus metrics at /metrics, and a health check at /health."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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

from spotter.db.templates import sql
from spotter.errors import SpotterError
from spotter.runtime.worker import logs
from spotter.runtime.worker.connections import TRANSIENT
from spotter.runtime.worker.worker import Worker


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
                status, body = (200, b"ok\n") if worker.is_healthy() else (503, b"not working\n")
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
        worker, labels = self._worker, ["app", "task"]
        yield GaugeMetricFamily(
            "spotter_healthy", "1 while this process works", worker.is_healthy()
        )
        yield CounterMetricFamily(
            "spotter_events_handled", "Events handled here", worker.router.handled
        )
        attempts = CounterMetricFamily(
            "spotter_task_attempts", "Attempts that ended here", labels=[*labels, "outcome"]
        )
        for key, count in dict(worker.held.totals).items():
            attempts.add_metric(key, count)
        yield attempts

        with suppress(*TRANSIENT):
            with worker.pool.connection() as conn:
                rows = sql("runtime/tasks#backlog").rows(conn)
            for name, column, text in (
                ("spotter_tasks_queued", "queued", "Tasks waiting, in the whole database"),
                ("spotter_tasks_running", "running", "Tasks claimed, in the whole database"),
                (
                    "spotter_task_wait_seconds",
                    "oldest_wait",
                    "How long the oldest due task has waited",
                ),
            ):
                gauge = GaugeMetricFamily(name, text, labels=labels)
                for row in rows:
                    gauge.add_metric([row.owner_id, row.identifier], getattr(row, column))
                yield gauge
