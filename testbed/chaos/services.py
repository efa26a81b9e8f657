"""Three `spotter run` processes, and a supervisor that replaces the dead."""

import multiprocessing
import os
import random
import sys
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path

from spotter.cli.main import main
from testbed.chaos.platform import APP
from testbed.processes import Cli, eventually

_COUNT = 3
_OPTIONS = ["--app", str(APP), "--lease-seconds", "3", "--concurrency", "3"]
_SIGN_OF_WORK = '"task": "client_changed", "count"'

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["testbed.chaos.warm"])


@dataclass
class _Service:
    process: BaseProcess
    log: Path

    def said(self, text: str) -> bool:
        return text in self.log.read_text()


class Services:
    def __init__(self, dsn: str, logs: Path, environment: dict[str, str]) -> None:
        self._logs, self._environment = logs, Cli(dsn).env | environment
        self._started: list[_Service] = []
        self._ended_by_themselves: list[_Service] = []
        self._running = [self._start() for _ in range(_COUNT)]

    def supervise(self) -> None:
        """One may refuse to start while the server is down, but once started it must not end."""
        for place, service in enumerate(self._running):
            if not service.process.is_alive():
                if service.said("worker started"):
                    self._ended_by_themselves.append(service)
                self._running[place] = self._start()

    def at_work(self) -> list[_Service]:
        self.supervise()
        return [service for service in self._running if service.said(_SIGN_OF_WORK)]

    def kill_one(self, dice: random.Random) -> None:
        """Only one that is at work: a process that is still starting has nothing to lose."""
        victim = dice.choice(eventually(self.at_work))
        _kill(victim)
        self._running[self._running.index(victim)] = self._start()

    def close(self) -> None:
        for service in self._running:
            _kill(service)

    def problems(self) -> list[str]:
        return [
            f"a service crashed or ended by itself: {service.log.read_text()[-3000:]}"
            for service in self._started
            if service in self._ended_by_themselves or service.said("Traceback")
        ]

    def _start(self) -> _Service:
        log = self._logs / f"{len(self._started)}.log"
        log.touch()
        process = _PROCESSES.Process(target=_spotter_run, args=(log, self._environment))
        process.start()
        self._started.append(_Service(process, log))
        return self._started[-1]


def _kill(service: _Service) -> None:
    service.process.kill()
    service.process.join()


def _spotter_run(log: Path, environment: dict[str, str]) -> None:
    with log.open("a") as file:
        os.dup2(file.fileno(), sys.stderr.fileno())
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["spotter", "run", *_OPTIONS]
    main()
