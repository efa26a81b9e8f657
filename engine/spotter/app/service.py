"""`spotter run` and `spotter worker`: a worker with the built-ins, signals, logs and metrics."""

import os
import signal
import threading
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from time import monotonic

from spotter.app.builtins import bundles
from spotter.coaching.tasks import CoachingOptions
from spotter.runtime.worker.logs import log_json_lines, warning
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.worker import Worker

_SECONDS_TO_EXIT = 5.0


def build_worker(options: Options, coaching: CoachingOptions) -> Worker:
    return Worker(options, bundles(coaching))


def serve(options: Options, coaching: CoachingOptions, metrics: tuple[str, int] | None) -> None:
    log_json_lines()
    worker = build_worker(options, coaching)
    ending: SimpleQueue[float] = SimpleQueue()
    threading.Thread(target=_exit_in_time, args=(ending,), daemon=True).start()

    def stop(*_: object) -> None:
        worker.stop()
        ending.put(options.grace + _SECONDS_TO_EXIT)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    with ExitStack() as stack:
        stack.callback(ending.put, _SECONDS_TO_EXIT)
        if metrics:
            from spotter.runtime.worker.monitoring import monitoring

            stack.enter_context(monitoring(worker, *metrics))
        worker.run()


def _exit_in_time(ending: SimpleQueue[float]) -> None:
    """End the process by the earliest time asked for. Python itself would wait for a start that
    hangs, and for any thread that a handler left behind."""
    ends_at = ending.get() + monotonic()
    with suppress(Empty):
        while True:
            ends_at = min(ends_at, ending.get(timeout=max(ends_at - monotonic(), 0)) + monotonic())
    warning("the process did not end by itself; exiting")
    os._exit(1)
