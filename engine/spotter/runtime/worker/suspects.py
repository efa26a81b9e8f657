"""Running each app task that lost its lease by itself, in a child process.

If the task is what killed its worker, it now kills only the child, whose death is seen at once.
"""

import dataclasses
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.worker import logs
from spotter.runtime.worker.options import Options, new_worker_name

_SECONDS_BETWEEN_STARTS = 2.0
_REST_AFTER_FALSE_START = 10.0


class SuspectRunner:
    def __init__(self, options: Options, kind_ids: list[int], wake: Callable[[], None]) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self._options = options
        self._kind_ids = kind_ids
        self._wake = wake
        self._started_at = 0.0
        self._resting_until = 0.0

    def poll(self, conn: Connection) -> None:
        """Clear up after dead children, and start another while such tasks are waiting."""
        for name, child in self.children.copy().items():
            if (status := child.poll()) is None:
                continue
            if sql("runtime/worker#reap").value(conn, dead_worker=name, now=self._options.now):
                logs.warning("a task's own process died", status=status)
            elif status:
                self._resting_until = monotonic() + _REST_AFTER_FALSE_START
            del self.children[name]
        crowded = self.children and (
            monotonic() - self._started_at < _SECONDS_BETWEEN_STARTS
            or len(self.children) >= self._options.concurrency
        )
        if crowded or not self._kind_ids or monotonic() < self._resting_until:
            return
        if sql("runtime/worker#has_suspects").value(
            conn, kinds=self._kind_ids, now=self._options.now
        ):
            self._start()

    def ask_to_stop(self) -> None:
        for child in self.children.copy().values():
            if child.stdin:
                child.stdin.close()

    def end(self, deadline: float) -> None:
        self.ask_to_stop()
        for child in self.children.copy().values():
            try:
                child.wait(max(deadline - monotonic(), 0))
            except subprocess.TimeoutExpired:
                child.kill()

    def _start(self) -> None:
        options = dataclasses.replace(
            self._options, name=new_worker_name(), isolated=True, drain=True, schedules=False
        )
        child = subprocess.Popen(
            [sys.executable, "-m", "spotter.runtime.worker.suspect_process"],
            stdin=subprocess.PIPE,  # Carries the DSN, and closes if we die.
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
            bufsize=0,
        )
        self.children[options.name], self._started_at = child, monotonic()
        threading.Thread(target=self._attend, args=(child, options), daemon=True).start()

    def _attend(self, child: subprocess.Popen[bytes], options: Options) -> None:
        assert child.stdin
        with suppress(OSError, ValueError), child.stdin:
            child.stdin.write(pickle.dumps(options))
            child.wait()
        self._wake()
