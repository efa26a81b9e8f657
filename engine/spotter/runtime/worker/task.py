"""One attempt at a task, as its handler sees it."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput
from spotter.runtime.payloads import (
    BATCH_BYTES,
    Json,
    assemble,
    dumps,
    encode,
    encode_data,
    storable,
    timestamp,
)
from spotter.runtime.reactions import as_list, compiled_chain
from spotter.runtime.task_errors import LeaseLost
from spotter.runtime.worker.connections import TRANSIENT, Pool
from spotter.runtime.worker.options import Options

_REPORT_FIELDS = {"code", "details", "message", "timestamp", "executorMetadata"}
_MAX_REPORT = 16_000
_MAX_EMITTED = 8 * BATCH_BYTES
# Keeps many handlers that report at once from opening a connection each.
_REPORTING = threading.BoundedSemaphore(4)


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of task that this worker can run."""

    owner: str
    identifier: str
    handler: Callable[[Any], Any]
    executor: Mapping[str, Any]
    """Its `executorMetadata`."""
    concurrency: int
    timeout: float | None
    exclusive: bool = False
    env: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(eq=False)
class Lease:
    """One claimed batch."""

    id: int
    kind: Kind
    options: Options
    limits: Any
    pool: Pool
    unsettled: int
    """Its tasks whose outcome is not yet recorded."""


class Task:
    """Data is parsed when first read, in the handler's thread, so a batch costs little to claim."""

    emitted: tuple[str, ...] | list[str] = ()
    on_abort: Callable[[], None] | None = None
    outage: BaseException | None = None
    """A failure of the engine's own to store a report, which is no fault of the handler."""
    _emitted_size = 0

    def __init__(
        self,
        lease: Lease,
        id: int,
        attempt: int,
        depth: int,
        data: str,
        invocation: str,
        chains: str | None,
        refusal: str | None,
    ) -> None:
        self.lease = lease
        self.id = id
        self.attempt = attempt
        self.depth = depth
        self.data_text = data
        self._invocation_text = invocation
        self.chains = chains
        self.refusal = refusal

    @cached_property
    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.data_text))

    @cached_property
    def invocation(self) -> dict[str, Any]:
        return dict(json.loads(self._invocation_text))

    @property
    def identifier(self) -> str:
        return self.lease.kind.identifier

    @property
    def env(self) -> Mapping[str, str]:
        return self.lease.kind.env

    @property
    def stopping(self) -> threading.Event:
        """Set at shutdown, on a timeout, and when the task is cancelled or its lease is lost."""
        event: threading.Event = self.__dict__.get("_stopping") or self.__dict__.setdefault(
            "_stopping", threading.Event()
        )
        return event

    def progress(self, report: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        """Store a progress report and fire `onProgress`. `percent`, `current`, `total` and
        `label` may be given beside `code` and `message`, and a message may be plain text."""
        report = self._progress_report({**(report or {}), **fields})
        if len(text := encode(report, "the progress report")) > _MAX_REPORT:
            raise InvalidInput(f"the progress report is longer than {_MAX_REPORT} characters")
        children = self.children("onProgress", {}, {"progressReport": json.loads(text)})
        with _REPORTING:
            self._report("progress", report=text, children=as_list(children))

    def log(self, message: object, level: str = "info", **fields: Any) -> None:
        """Add a line to the task log. A line is dropped while the database is away."""
        entry = {"at": self._time(), "level": level, "message": storable(str(message), 4000)}
        text = encode({**entry, "fields": fields} if fields else entry, "the log entry")
        if len(text) > _MAX_REPORT:
            text = dumps({**entry, "level": storable(str(level), 20), "fields": "(too large)"})
        with _REPORTING:
            self._report("log", entry=text)

    def emit(
        self,
        identifier: str,
        data: dict[str, Any] | None = None,
        *,
        target_user_id: str | None = None,
        target_location_folder_id: str | None = None,
        target_location_object_key: str | None = None,
    ) -> None:
        """Emit one of the app's events with the task's final outcome, and so exactly once."""
        limits = self.lease.limits
        if not isinstance(identifier, str) or not re.fullmatch(limits.event_identifier, identifier):
            raise InvalidInput(f"the event identifier {identifier!r} must be 1 to 128 of a-z and _")
        targets = (target_user_id, target_location_folder_id, target_location_object_key)
        if max(len(str(target)) for target in targets) > limits.target_length:
            raise InvalidInput(f"a target is longer than {limits.target_length} characters")
        text = assemble(
            parent=self.id,
            depth=self.depth,
            emitter=self.lease.kind.owner,
            identifier=identifier,
            targets=Json(encode(targets, "a target")),
            data=Json(encode_data(data)),
        )
        if self._emitted_size + len(text) > _MAX_EMITTED:
            raise InvalidInput(f"one attempt may emit {_MAX_EMITTED // 2**20} MB of events at most")
        self._emitted_size += len(text)
        self.__dict__.setdefault("emitted", []).append(text)

    def children(self, chain: str, state: Mapping[str, Any], more: Mapping[str, Any]) -> list[str]:
        """The tasks that one of its chains makes, given what to add to `task` and to the scope."""
        kind = self.lease.kind
        if not self.chains or not (links := compiled_chain(kind.owner, self.chains, chain)):
            return []
        scope: dict[str, Any] = {}
        if any(link.reads_scope for link in links):
            # Parsed afresh, since the handler may have changed its own copy.
            data = json.loads(self.data_text)
            scope = {"task": {"id": self.id, "data": data, **state}, **more}
            scope["executorMetadata"] = kind.executor
            if chain == "onProgress":
                scope["jobInput"] = data
        parent = {"id": self.id, "identifier": kind.identifier, **state, **more}
        child_kind = "task_complete_child" if chain == "onComplete" else "task_progress_child"
        invocation = Json(dumps({"kind": child_kind, "invokeContext": {"parentTask": parent}}))
        return [
            link.task(fields, invocation, self.depth + 1, parent=self.id)
            for link in links
            if (fields := link.evaluate(scope))
        ]

    def _time(self) -> str:
        return timestamp(self.lease.options.now or datetime.now(UTC))

    def _progress_report(self, given: dict[str, Any]) -> dict[str, Any]:
        loose = {
            key: given.pop(key) for key in ("percent", "current", "total", "label") if key in given
        }
        if unknown := given.keys() - _REPORT_FIELDS:
            raise InvalidInput(f"a progress report has no field {', '.join(sorted(unknown))}")
        if isinstance(given.get("message"), str):
            given["message"] = {"level": "info", "text": given["message"], "audience": "user"}
        for name in ("details", "message"):
            if not isinstance(given.get(name) or {}, dict):
                raise InvalidInput(f"a progress report's {name} must be an object")
        if loose:
            given["details"] = {**(given.get("details") or {}), **loose}
        return {"timestamp": self._time(), "executorMetadata": self.lease.kind.executor, **given}

    def _report(self, statement: str, **values: Any) -> None:
        lease = self.lease
        try:
            with lease.pool.connection() as conn:
                held = sql(f"runtime/worker#{statement}").value(
                    conn, task=self.id, lease=lease.id, now=lease.options.now, **values
                )
        except TRANSIENT as error:
            if values.get("children", "[]") == "[]":
                return
            self.outage = error
            raise
        if not held:
            raise self._lease_lost()

    def _lease_lost(self) -> LeaseLost:
        self.stopping.set()
        return LeaseLost(f"task {self.id} was cancelled, timed out or given to another worker")


class SystemTaskRun(Task):
    """What the handler of one of the engine's own tasks also gets."""

    @property
    def dsn(self) -> str:
        return self.lease.options.dsn

    @property
    def now(self) -> datetime | None:
        """The worker's `--now`."""
        return self.lease.options.now

    def connection(self) -> AbstractContextManager[Connection]:
        """A pooled autocommit connection, to be given back with no session state."""
        return self.lease.pool.connection()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A transaction that carries the task's depth and clock, and commits only if this
        attempt still holds the task."""
        with self.connection() as conn, conn.transaction():
            now = self.now and self.now.isoformat()
            sql("runtime/worker#begin_work").run(conn, depth=self.depth, now=now)
            yield conn
            if not sql("runtime/worker#hold_lease").value(conn, task=self.id, lease=self.lease.id):
                raise self._lease_lost()
