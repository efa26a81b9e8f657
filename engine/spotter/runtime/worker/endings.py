"""How an attempt ended, in the form that the database records."""

import json
import traceback
from datetime import timedelta
from typing import Any, NamedTuple

import psycopg

from spotter.backoff import backoff
from spotter.errors import InvalidInput, SpotterError
from spotter.runtime.payloads import dumps, encode, storable
from spotter.runtime.task_errors import Interrupted, Retry, TaskError
from spotter.runtime.worker.connections import TRANSIENT, cause
from spotter.runtime.worker.task import SystemTaskRun, Task

MAX_RETRY_DELAY = timedelta(days=30)

Error = dict[str, Any]

Final = tuple[Task, str, str, list[str] | None]
"""The task, its result and its error as JSON, and its children. A plain tuple is quickest."""


class Requeue(NamedTuple):
    task: Task
    used: bool = False
    """Whether the attempt counts."""
    error: Error | None = None
    delay_ms: float | None = None


Ending = Final | Requeue


def succeeded(task: Task, result: Any) -> Ending:
    try:
        text = "null" if result is None else encode(result, "the result")
    except InvalidInput as error:
        return failed(task, _error("INVALID_RESULT", str(error)))
    if task.chains is None:
        return task, text, "null", None
    state = {"success": True, "result": json.loads(text), "error": None}
    return task, text, "null", task.children("onComplete", state, {})


def failed(task: Task, error: Error) -> Ending:
    state = {"success": False, "result": None, "error": error}
    return task, "null", dumps(error), task.children("onComplete", state, {})


def refused(task: Task) -> Ending:
    return failed(task, json.loads(task.refusal or ""))


def timed_out(task: Task) -> Ending:
    message = f"the task timed out after {task.lease.kind.timeout:g} s"
    return failed(task, _error("TIMEOUT", message))


def raised(task: Task, exception: BaseException) -> Ending:
    is_system = isinstance(task, SystemTaskRun)
    if task.stopping.is_set() and (is_system or isinstance(exception, Interrupted)):
        return Requeue(task)
    error = _described(exception)
    if isinstance(exception, Retry):
        delay = exception.delay
    elif isinstance(exception, TRANSIENT) and (is_system or exception is task.outage):
        delay = backoff(task.attempt, first=1, most=60)
    else:
        return failed(task, error)
    seconds = delay.total_seconds() if isinstance(delay, timedelta) else delay
    if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_RETRY_DELAY.total_seconds():
        message = f"a retry delay must be 0 to {MAX_RETRY_DELAY.days} days ({error['message']})"
        return failed(task, _error("INVALID_RETRY_DELAY", message))
    if task.attempt >= task.lease.limits.attempts:
        return failed(task, error)
    return Requeue(task, True, error, seconds * 1000)


def _described(exception: BaseException) -> Error:
    try:
        message = cause(exception)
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
