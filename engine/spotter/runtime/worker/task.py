"""One attempt at a task, as its handler sees it."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import uuid4

from spotter.db.connection import Connection, deadline, describe
from spotter.db.faults import is_passing
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound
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
from spotter.runtime.tasks import Chain, as_interval, checked_chains
from spotter.runtime.worker.lease import Lease

_REPORT_FIELDS = {"code", "details", "message", "timestamp", "executorMetadata"}
_MAX_REPORT = 16_000
_MAX_EFFECTS = 8 * BATCH_BYTES
_LONGEST_SERVER_TIMEOUT = 2**31 // 1000
# Keeps many handlers that report at once from opening a connection each.
_REPORTING = threading.BoundedSemaphore(4)
# The text is PostgreSQL's, so `json.loads` would look for stray spaces in vain, at thrice the cost.
_decode = json.JSONDecoder().raw_decode


class Task:
    """Data is parsed when first read, in the handler's thread, so a batch costs little to claim."""

    emitted: Sequence[str] = ()
    enqueued: Sequence[str] = ()
    on_abort: Callable[[], None] | None = None
    outage: BaseException | None = None
    """A failure of the engine's own to store a report, which is no fault of the handler."""
    _effects_size = 0
    _data: dict[str, Any] | None = None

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
        setbacks: int | None,
    ) -> None:
        self.lease = lease
        self.id = id
        self.attempt = attempt
        self.depth = depth
        self.data_text = data
        self._invocation_text = invocation
        self.chains = chains
        self.refusal = refusal
        self.setbacks = setbacks

    @property
    def data(self) -> dict[str, Any]:
        # Not a `cached_property`: on Python 3.11, every handler's thread would share its lock.
        if self._data is None:
            self._data = _decode(self.data_text)[0]
        return self._data

    @data.setter
    def data(self, data: dict[str, Any]) -> None:
        self._data = data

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
        limits = self.lease.context.limits
        most = limits.identifier_length
        fits = isinstance(identifier, str) and len(identifier) <= most
        if not (fits and re.fullmatch(limits.event_identifier, identifier)):
            raise InvalidInput(
                f"the event identifier {identifier!r} must be 1 to {most} of a-z and _"
            )
        targets = {
            "user": target_user_id,
            "folder": target_location_folder_id,
            "object": target_location_object_key,
        }
        encode(targets, "a target")
        if max(len(str(target)) for target in targets.values()) > limits.target_length:
            raise InvalidInput(f"a target is longer than {limits.target_length} characters")
        self._keep(
            "emitted",
            depth=self.depth,
            emitter=self.lease.kind.owner,
            identifier=identifier,
            data=Json(encode_data(data)),
            **{name: Json(dumps(target)) for name, target in targets.items()},
        )

    def enqueue(
        self,
        task: str,
        data: dict[str, Any] | None = None,
        *,
        delay: float | timedelta | None = None,
        idempotency_key: str | None = None,
        on_complete: Chain = None,
        on_progress: Chain = None,
    ) -> None:
        """Start one of the app's tasks with this task's final outcome, and so exactly once."""
        kind, limits, key = self.lease.kind, self.lease.context.limits, idempotency_key
        if task not in kind.siblings:
            raise NotFound(f"the app {kind.owner!r} declares no task {task!r}")
        wait = as_interval(delay) or timedelta(0)
        if not timedelta(0) <= wait <= timedelta(limits.delay_days):
            raise InvalidInput(f"the delay must be from 0 to {limits.delay_days} days")
        if key is not None and not (isinstance(key, str) and 0 < len(key) <= limits.key_length):
            raise InvalidInput(f"an idempotency key has 1 to {limits.key_length} characters")
        self._keep(
            "enqueued",
            depth=self.depth + 1,
            owner=kind.owner,
            name=task,
            data=Json(encode_data(data)),
            invocation=self._invocation_of_enqueued(),
            chains=Json(dumps(checked_chains(on_complete, on_progress, kind.siblings) or None)),
            delay=wait.total_seconds() or None,
            key=Json(encode(key, "the idempotency key")),
        )

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A transaction that carries the task's depth and clock, and commits only if this
        attempt still holds the task."""
        now = self.lease.options.now
        with self._begin() as conn:
            sql("runtime/worker#begin_work").run(
                conn, depth=self.depth, now=now and now.isoformat()
            )
            yield conn
            if not sql("runtime/worker#hold_lease").value(conn, task=self.id, lease=self.lease.id):
                raise self._lease_lost()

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

    @contextmanager
    def _begin(self) -> Iterator[Connection]:
        """An app's statements, and the pauses between them, may last as long as its task."""
        seconds = min((self.lease.kind.timeout or 0) + 1, _LONGEST_SERVER_TIMEOUT)
        pool = self.lease.context.app_pool
        with pool.connection() as conn, deadline(conn, seconds), conn.transaction():
            sql("runtime/worker#limit_idle_transaction").run(conn, milliseconds=int(seconds * 1000))
            yield conn

    def _invocation_of_enqueued(self) -> dict[str, Any]:
        return {"kind": "app_action", "invokeContext": {"requestId": str(uuid4())}}

    def _keep(self, effects: str, **members: Any) -> None:
        text = assemble(parent=self.id, **members)
        if self._effects_size + len(text) > _MAX_EFFECTS:
            raise InvalidInput(f"one attempt may emit and enqueue {_MAX_EFFECTS >> 20} MB at most")
        self._effects_size += len(text)
        self.__dict__.setdefault(effects, []).append(text)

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
            with lease.context.pool.connection() as conn:
                held = sql(f"runtime/worker#{statement}").value(
                    conn, task=self.id, lease=lease.id, now=lease.options.now, **values
                )
        except Exception as error:
            if not is_passing(error):
                raise
            if values.get("children", "[]") == "[]":
                lease.context.troubles.note("a task's report was dropped", describe(error))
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
        return self.lease.context.pool.connection()

    @contextmanager
    def _begin(self) -> Iterator[Connection]:
        with self.connection() as conn, conn.transaction():
            self.lease.context.require_current(conn)
            yield conn

    def _invocation_of_enqueued(self) -> dict[str, Any]:
        return {"kind": "system_action", "invokeContext": {}}
