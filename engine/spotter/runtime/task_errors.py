"""What a handler raises to steer its task, and what is raised at it."""

from datetime import timedelta
from typing import Any


class TaskError(Exception):
    """Fail the task with this code, message and details, and no traceback."""

    code = "TASK_ERROR"
    details: Any = None

    def __init__(self, message: str, *, code: str = "TASK_ERROR", details: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


class Retry(TaskError):
    """Run the task again after `delay`, in seconds or as a timedelta, if it has attempts left."""

    delay: float | timedelta = 0

    def __init__(
        self,
        delay: float | timedelta = 0,
        message: str = "the handler asked for a retry",
        *,
        code: str = "RETRY",
        details: Any = None,
    ) -> None:
        super().__init__(message, code=code, details=details)
        self.delay = delay


class JobCrashed(TaskError):
    """A container job ended without saying why: to its retry policy, an exception."""


class Interrupted(Exception):
    """Raised by a handler that sees `task.stopping` set: hand the task back, using no attempt."""


class LeaseLost(Exception):
    """This attempt no longer holds its task, so its reports are refused."""
