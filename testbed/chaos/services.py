"""Three `spotter run` processes, and a supervisor that replaces the dead."""

import os
import random
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path

from testbed.chaos.platform import APP
from testbed.forking import fork
from testbed.processes import Cli, eventually

_COUNT = 3
_OPTIONS = ["--app", str(APP), "--lease-seconds", "3", "--concurrency", "3"]
_SIGN_OF_WORK = '"task": "form_filled", "count"'


@dataclass
class Service:
    process: BaseProcess
    log: Path

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            if self.process.is_alive():
                os.kill(self.process.pid, number)

    def said(self, text: str) -> bool:
        return text in self.log.read_text()


class Services:
    def __init__(self, dsn: str, logs: Path, environment: dict[str, str]) -> None:
        self._logs, self._environment = logs, Cli(dsn).env | environment
        self._started: list[Service] = []
        self._ended_by_themselves: list[Service] = []
        self._version: dict[str, str] = {}
        self._running = [self._start() for _ in range(_COUNT)]

    def supervise(self) -> None:
        """One may refuse to start while the server is down, but once started it must not end."""
        for place, service in enumerate(self._running):
            if not service.process.is_alive():
                if service.said("worker started"):
                    self._ended_by_themselves.append(service)
                self._running[place] = self._start()

    def at_work(self) -> list[Service]:
        self.supervise()
        return [service for service in self._running if service.said(_SIGN_OF_WORK)]

    def kill_one(self, dice: random.Random) -> None:
        """Only one that is at work: a process that is still starting has nothing to lose."""
        victim = dice.choice(eventually(self.at_work))
        _kill(victim)
        self._running[self._running.index(victim)] = self._start()

    def replace_all(self, version: dict[str, str]) -> None:
        """After a `migrate`, the old version must exit by itself. Then start this one."""
        eventually(lambda: not any(service.process.is_alive() for service in self._running))
        self._version = version
        self._running = [self._start() for _ in range(_COUNT)]

    def close(self) -> None:
        for service in self._running:
            _kill(service)

    def problems(self) -> list[str]:
        return [
            f"a service crashed or ended by itself: {service.log.read_text()[-3000:]}"
            for service in self._started
            if service in self._ended_by_themselves or service.said("Traceback")
        ]

    def _start(self) -> Service:
        log = self._logs / f"{len(self._started)}.log"
        log.touch()
        streams = [Path(os.devnull), log, log]
        process = fork(["run", *_OPTIONS], self._environment | self._version, streams)
        self._started.append(Service(process, log))
        return self._started[-1]


def _kill(service: Service) -> None:
    service.process.kill()
    service.process.join()
