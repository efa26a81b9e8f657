"""Three `spotter run` processes, and a supervisor that replaces the dead."""

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.chaos.platform import APP
from tests.support.processes import Cli, eventually

_COUNT = 3
_LEASE_SECONDS = 2


@dataclass
class _Service:
    process: "subprocess.Popen[str]"
    log: Path

    def has_started(self) -> bool:
        return "worker started" in self.log.read_text()


class Services:
    def __init__(self, dsn: str, logs: Path, environment: dict[str, str]) -> None:
        self._cli, self._logs, self._environment = Cli(dsn), logs, environment
        self._ended_by_themselves: list[Path] = []
        self._running = [self._start() for _ in range(_COUNT)]

    def at_work(self) -> list[_Service]:
        """Also replaces those that ended, as one does that starts while the server is down."""
        for place, service in enumerate(self._running):
            if service.process.poll() is not None:
                if service.has_started():
                    self._ended_by_themselves.append(service.log)
                self._running[place] = self._start()
        return [service for service in self._running if service.has_started()]

    def kill_one(self, dice: random.Random) -> None:
        """Only one that is at work: a process that is still importing has nothing to lose."""
        victim = dice.choice(eventually(self.at_work))
        victim.process.kill()
        victim.process.wait()
        self._running[self._running.index(victim)] = self._start()

    def close(self) -> None:
        self._cli.kill_children()

    def problems(self) -> list[str]:
        crashed = [log for log in self._logs.iterdir() if "Traceback" in log.read_text()]
        return [
            f"a service crashed or ended by itself: {log.read_text()[-3000:]}"
            for log in {*self._ended_by_themselves, *crashed}
        ]

    def _start(self) -> _Service:
        log = self._logs / f"{len(self._cli.children)}.log"
        arguments = ["run", "--app", APP, "--lease-seconds", _LEASE_SECONDS]
        with log.open("w") as file:
            process = self._cli.start(*arguments, env=self._environment, stdout=file, stderr=file)
        return _Service(process, log)
