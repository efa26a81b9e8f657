"""How an attempt ended, in the form that the database records."""

import json
import traceback
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import psycopg

from spotter.backoff import backoff
from spotter.db.connection import Unreachable, describe
from spotter.db.faults import PassingFault, is_passing
from spotter.errors import InvalidInput, NotFound, SpotterError
from spotter.runtime.payloads import dumps, encode, storable
from spotter.runtime.task_errors import Interrupted, JobCrashed, Retry, TaskError
from spotter.runtime.worker.task import SystemTaskRun, Task

MAX_RETRY_DELAY = timedelta(days=30)

# A setback is retried soon, since most are brief. The cap on a passing fault is how long work may
# stay idle once that is over; a lasting error needs a person, and so gets a longer one.
_FIRST_SETBACK_DELAY = 0.1
_LONGEST_PASSING_DELAY = 3.0
_LONGEST_LASTING_DELAY = 60.0

Error = dict[str, Any]

Final = tuple[Task, str, str, Sequence[str]]
"""The task, its result and its error as JSON, and its children. A plain tuple is quickest."""


class Requeue(NamedTuple):
    task: Task
    used: bool = False
    """Whether the attempt counts."""
    error: Error | None = None
    delay_ms: float | None = None
    routine: bool = False
    """Its error was expected, as a busy studio is."""

    @property
    def is_setback(self) -> bool:
        return self.error is not None and not self.used


Ending = Final | Requeue


def succeeded(task: Task, result: Any) -> Ending:
    try:
        text = "null" if result is None else encode(result, "the result")
    except InvalidInput as error:
        return failed(task, _error("INVALID_RESULT", str(error)))
    if task.chains is None:
        return task, text, "null", task.enqueued
    state = {"success": True, "result": json.loads(text), "error": None}
    return task, text, "null", [*task.enqueued, *task.children("onComplete", state, {})]


def failed(task: Task, error: Error) -> Ending:
    state = {"success": False, "result": None, "error": error}
    return task, "null", dumps(error), [*task.enqueued, *task.children("onComplete", state, {})]


def refused(task: Task) -> Ending:
    return failed(task, json.loads(task.refusal or ""))


def timed_out(task: Task) -> Ending:
    message = f"the task timed out after {task.lease.kind.timeout:g} s"
    return _by_its_policy(task, _error("TIMEOUT", message))


def raised(task: Task, exception: BaseException) -> Ending:
    is_system = isinstance(task, SystemTaskRun)
    if task.stopping.is_set() and (is_system or isinstance(exception, Interrupted)):
        return Requeue(task)
    error = _described(exception)
    if isinstance(exception, Retry):
        return _retried(task, error, exception.delay)
    if is_system and is_passing(exception):
        routine = isinstance(exception, PassingFault) and not isinstance(exception, Unreachable)
        return _set_back(task, error, _LONGEST_PASSING_DELAY, routine)
    if exception is task.outage:
        return _retried(task, error, backoff(task.attempt, first=1, most=60))
    final = (TaskError, NotFound) if is_system else TaskError
    if isinstance(exception, final) and not isinstance(exception, JobCrashed):
        return failed(task, error)
    return _by_its_policy(task, error)


def _by_its_policy(task: Task, error: Error) -> Ending:
    """For an exception or a timeout."""
    kind = task.lease.kind
    if kind.never_gives_up:
        return _set_back(task, error, _LONGEST_LASTING_DELAY)
    if kind.retry_backoff is None:
        return failed(task, error)
    most = MAX_RETRY_DELAY.total_seconds()
    return _retried(task, error, backoff(task.attempt, first=kind.retry_backoff, most=most))


def _set_back(task: Task, error: Error, most: float, routine: bool = False) -> Ending:
    delay = backoff((task.setbacks or 0) + 1, first=_FIRST_SETBACK_DELAY, most=most)
    return Requeue(task, False, error, delay * 1000, routine)


def _retried(task: Task, error: Error, delay: float | timedelta) -> Ending:
    seconds = delay.total_seconds() if isinstance(delay, timedelta) else delay
    if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_RETRY_DELAY.total_seconds():
        message = f"a retry delay must be 0 to {MAX_RETRY_DELAY.days} days ({error['message']})"
        return failed(task, _error("INVALID_RETRY_DELAY", message))
    if task.attempt >= task.lease.context.limits.attempts:
        return failed(task, error)
    return Requeue(task, True, error, seconds * 1000)


def _described(exception: BaseException) -> Error:
    try:
        message = describe(exception)
    except Exception:
        message = "(its text could not be read)"
    if isinstance(exception, TaskError):
        return _error(str(exception.code), message, exception.details)
    if isinstance(exception, SpotterError):
        return _error(type(exception).__name__, message)
    frames = "".join(traceback.format_tb(exception.__traceback__, -20))
    code = "DATABASE_ERROR" if isinstance(exception, psycopg.Error) else "HANDLER_ERROR"
    return _error(
        code, f"{type(exception).__name__}: {message}", {"traceback": storable(frames, 8000)}
    )


def _error(code: str, message: str, details: Any = None) -> Error:
    error: Error = {"code": storable(code, 200), "message": storable(message, 4000)}
    if details is not None:
        try:
            error["details"] = json.loads(encode(details, "the error's details"))
        except InvalidInput as problem:
            error["details"] = storable(str(problem), 1000)
    return error
