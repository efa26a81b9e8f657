"""The child process that `SuspectRunner` starts. Its options come on standard input."""

import os
import pickle
import signal
import sys
import threading

import psycopg

from spotter.db.connection import describe
from spotter.errors import SpotterError
from spotter.runtime.worker import logs
from spotter.runtime.worker.worker import Worker


def _serve() -> None:
    logs.log_json_lines()
    try:
        worker = Worker(pickle.load(sys.stdin.buffer))

        def stop_with_parent() -> None:
            os.read(sys.stdin.fileno(), 1)
            worker.stop()

        signal.signal(signal.SIGTERM, lambda *_: worker.stop())
        threading.Thread(target=stop_with_parent, daemon=True).start()
        worker.run()
    except (SpotterError, EOFError, psycopg.Error) as error:
        logs.warning("the isolated process could not work", error=describe(error))
        sys.exit(1)


if __name__ == "__main__":
    _serve()
