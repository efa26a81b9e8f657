"""What the core tasks share: checking input, stopping and retrying."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from spotter.backoff import backoff
from spotter.errors import InvalidInput, SpotterError
from spotter.runtime.task_errors import Retry

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

_MAX_ID = 128
_MAX_ADDRESS = 254
_ATOM = r"""[^\s@<>()\[\],;:\\".]+"""
# A mail library reads `=?` as the start of encoded text, which could spell anything.
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*@[\w-]+(\.[\w-]+)*")


class OutsideError(SpotterError):
    """Storage or the mail server failed. `temporary` says whether another try may succeed."""

    def __init__(self, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.temporary = temporary


@contextmanager
def retrying(task: "SystemTaskRun") -> Iterator[None]:
    """Run the task again after a temporary failure: in 30 s, then 2, 8 and 32 minutes."""
    try:
        yield
    except OutsideError as error:
        if error.temporary:
            raise Retry(backoff(task.attempt, first=30, factor=4, most=1920), str(error)) from None
        raise


def check_stopping(task: "SystemTaskRun") -> None:
    """Any error hands a stopping task back to the queue."""
    if task.stopping.is_set():
        raise SpotterError("the task was stopped")


def require_id(value: str, what: str) -> None:
    if not (isinstance(value, str) and 0 < len(value) <= _MAX_ID and value.isprintable()):
        raise InvalidInput(f"a {what} id is 1 to {_MAX_ID} printable characters")


def require_address(value: str, what: str) -> None:
    if not (len(value) <= _MAX_ADDRESS and value.isprintable() and _ADDRESS.fullmatch(value)):
        raise InvalidInput(f"{what} must be one e-mail address, such as name@example.com")


def text_field(data: Mapping[str, Any], name: str) -> str:
    """A field of a task's data, which anyone may have enqueued."""
    if not isinstance(value := data.get(name), str):
        raise InvalidInput(f"the task's data needs {name}, as text")
    return value


def from_extra(extra: str, module: str) -> Any:
    """Import a module that only an extra installs."""
    try:
        return import_module(module)
    except ImportError:
        raise SpotterError(
            f"this folder needs the `{extra}` extra: pip install 'spotter-engine[{extra}]'"
        ) from None
