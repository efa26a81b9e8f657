"""`spotter` in a process of its own, forked from an interpreter that has already loaded it."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from multiprocessing.process import BaseProcess
from pathlib import Path

from spotter.cli.main import main
from testbed.processes import Cli

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["testbed.warm"])


def fork(arguments: list[str], env: dict[str, str], streams: list[Path]) -> BaseProcess:
    """`streams` are the files of its standard input, output and error."""
    process = _PROCESSES.Process(target=_become_the_command, args=(arguments, env, streams))
    process.start()
    return process


def _become_the_command(arguments: list[str], env: dict[str, str], streams: list[Path]) -> None:
    is_another_version = env.get("PYTHONPATH") != os.environ.get("PYTHONPATH")
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT), number)
    sys.argv = ["spotter", *arguments]
    if is_another_version:
        os.execv(sys.executable, [sys.executable, "-m", *sys.argv])
    main()


class ForkingCli(Cli):
    """A command that is given input or an environment of its own still gets a new interpreter."""

    def _run(self, arguments, input, **options):
        if options or input is not None:
            return super()._run(arguments, input, **options)
        with tempfile.TemporaryDirectory() as folder:
            streams = [Path(folder, name) for name in ("in", "out", "error")]
            process = fork([*map(str, arguments)], self.env, streams)
            try:
                process.join(120)
            finally:
                process.kill()
            said = (path.read_text() for path in streams[1:])
            return subprocess.CompletedProcess(arguments, process.exitcode, *said)
