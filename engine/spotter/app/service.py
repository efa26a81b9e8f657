"""`spotter run` and `spotter worker`: a worker with the built-ins, signals, logs and metrics."""

import gc
import signal
from contextlib import ExitStack
from pathlib import Path

from spotter.app.builtins import bundles
from spotter.coaching.messages.senders import SenderChoice
from spotter.runtime.worker.logs import log_json_lines
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.worker import Worker


def build_worker(options: Options, sql_dir: Path | None, sender: SenderChoice) -> Worker:
    return Worker(options, bundles(sql_dir, sender))


def serve(
    options: Options, sql_dir: Path | None, sender: SenderChoice, metrics: tuple[str, int] | None
) -> None:
    log_json_lines()
    worker = build_worker(options, sql_dir, sender)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: worker.stop())
    # Each batch allocates thousands of short-lived objects; by default that alone sets off
    # collection after collection.
    gc.set_threshold(20_000)
    with ExitStack() as stack:
        if metrics:
            from spotter.runtime.worker.monitoring import monitoring

            stack.enter_context(monitoring(worker, *metrics))
        worker.run()
