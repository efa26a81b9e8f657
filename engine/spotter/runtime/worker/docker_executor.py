"""Running a task as one container: JSON in on standard input, JSON lines out."""

import json
import re
import shlex
import signal
import subprocess
import threading
from contextlib import suppress
from typing import IO, Any

from spotter.backoff import backoff
from spotter.errors import InvalidInput
from spotter.runtime.expressions.values import to_number
from spotter.runtime.manifest import ContainerProfile, ExecWorker
from spotter.runtime.payloads import MAX_BYTES, dumps
from spotter.runtime.task_errors import Interrupted, JobCrashed, Retry, TaskError
from spotter.runtime.worker.task import Task

_MAX_LINE = 6 * MAX_BYTES + 4096  # The largest result, with every character escaped.
_STDERR_KEPT = 2000

# docker and podman give 125 for a failure of their own. But docker that cannot reach its daemon
# may exit with 1, 126 or 127, as a job can, and then only its words tell.
_ENGINE_FAILED = 125
_NO_DAEMON = re.compile(r"connect to the docker (daemon|api)|error during connect", re.IGNORECASE)

# A service manager signals every process, so a job may end before its worker knows to stop.
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_WAIT_IF_SIGNALLED, _WAIT_OTHERWISE = 3.0, 0.5


class DockerJob:
    def __init__(self, program: str, profile: ContainerProfile, worker: ExecWorker) -> None:
        self._program = shlex.split(program)
        self._profile = profile
        self._worker = worker

    def __call__(self, task: Task) -> Any:
        name = f"spotter-{task.id}-{task.lease.id}-{task.lease.options.name[-8:]}"
        pipe = subprocess.PIPE
        try:
            # In a session of its own, so that Ctrl-C at the worker lets the job finish.
            job = subprocess.Popen(
                self._arguments(name), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            message = f"cannot run {self._program[0]!r}: {error.strerror}; see --docker-command"
            raise _unavailable(task, message) from None
        assert job.stdin and job.stdout and job.stderr
        task.on_abort = threading.Thread(target=self._kill, args=(job, name), daemon=False).start
        stderr = bytearray()
        reader = threading.Thread(target=_keep_tail, args=(job.stderr, stderr), daemon=True)
        reader.start()
        threading.Thread(target=_send, args=(job.stdin, self._input(task)), daemon=True).start()
        try:
            with job.stdout:
                completion = _follow(task, job.stdout)
            job.wait()
        except BaseException:
            if abort := task.__dict__.pop("on_abort", None):
                abort()
            raise
        reader.join()
        if completion is None or (completion["success"] is True and job.returncode):
            raise self._failure(task, job, name, stderr.decode(errors="replace").strip())
        return _result(completion)

    def _failure(
        self, task: Task, job: "subprocess.Popen[bytes]", name: str, said: str
    ) -> Exception:
        """Whose doing it is that a job gave no verdict: a shutdown's, the engine's or its own."""
        status = job.returncode
        engine_failed = (
            status < 0 or status == _ENGINE_FAILED or (status and _NO_DAEMON.search(said))
        )
        if engine_failed:
            self._kill(job, name)
        signalled = -status in _STOP_SIGNALS or status - 128 in _STOP_SIGNALS
        if task.stopping.wait(_WAIT_IF_SIGNALLED if signalled else _WAIT_OTHERWISE):
            return Interrupted()
        ending = f"exited with status {status}" if status else "ended without a completion line"
        ending += f": {said}" if said else ""
        if engine_failed:
            return _unavailable(task, f"{self._program[0]} {ending}", {"exitCode": status})
        return JobCrashed(f"the job {ending}", code="DOCKER_EXIT", details={"exitCode": status})

    def _arguments(self, name: str) -> list[str]:
        options = ["--rm", "--interactive", "--name", name]
        if resources := self._profile.resources:
            if resources.memory_mb:
                options += ["--memory", f"{resources.memory_mb}m"]
            if resources.cpu_cores:
                options += ["--cpus", f"{resources.cpu_cores:g}"]
            if resources.gpu:
                options += ["--gpus", "all"]
        return [*self._program, "run", *options, self._profile.image, *self._worker.command]

    def _input(self, task: Task) -> str:
        return dumps(
            {
                "id": task.id,
                "taskIdentifier": task.identifier,
                "jobIdentifier": self._worker.job_identifier,
                "attempt": task.attempt,
                "data": task.data,
                "invocation": task.invocation,
            }
        )

    def _kill(self, job: "subprocess.Popen[bytes]", name: str) -> None:
        """Killing the client alone would leave the container running."""
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run([*self._program, "kill", name], capture_output=True, timeout=10)
        job.kill()
        job.wait()


def _send(stdin: IO[bytes], text: str) -> None:
    with suppress(BrokenPipeError), stdin:
        stdin.write(f"{text}\n".encode())


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    with stream:
        while chunk := stream.read(4096):
            tail[:] = (tail + chunk)[-_STDERR_KEPT:]


def _follow(task: Task, stdout: IO[bytes]) -> dict[str, Any] | None:
    """Act on each line, and return the completion. Lines outside the protocol go to the log."""
    completion = None
    while line := stdout.readline(_MAX_LINE):
        if len(line) == _MAX_LINE:
            raise TaskError("the job wrote a line that is too long", code="DOCKER_PROTOCOL")
        try:
            message = json.loads(line)
            kind = message.pop("type")
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
            kind = None
        try:
            if kind == "completion":
                completion = completion or {"success": None, **message}
            elif kind == "progress":
                task.progress(message)
            elif kind == "log":
                task.log(message.get("message", ""), message.get("level", "info"))
            elif text := line.decode(errors="replace").strip():
                task.log(text)
        except InvalidInput as error:
            task.log(f"a line from the job was ignored: {error}", "warn")
    return completion


def _unavailable(task: Task, message: str, details: Any = None) -> Retry:
    delay = backoff(task.attempt, first=30, factor=4, most=1920)
    return Retry(delay, message, code="DOCKER_UNAVAILABLE", details=details)


def _result(completion: dict[str, Any]) -> Any:
    if completion["success"] is True:
        return completion.get("result")
    error = completion.get("error")
    error = error if isinstance(error, dict) else {"message": error}
    message = str(error.get("message") or "the job did not report success")
    about: dict[str, Any] = {
        "code": error.get("code") or "JOB_FAILED",
        "details": error.get("details"),
    }
    delay = error.get("requeueDelayMs", completion.get("requeueDelayMs"))
    if delay is None:
        raise TaskError(message, **about)
    raise Retry(to_number(delay) / 1000, message, **about)
