"""Starting, reading and steering tasks."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

import psycopg

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound
from spotter.paging import Order, Page
from spotter.runtime.calls import Call, Request, blocking
from spotter.runtime.payloads import batches, dumps, encode_data
from spotter.runtime.reactions import INVALID_DATA, as_list

STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")

Chain = list[dict[str, Any]] | None

_WATCH_INTERVAL = 0.05


def enqueuing(
    app: str,
    task: str,
    data: dict[str, Any] | None = None,
    *,
    delay: float | timedelta | None = None,
    idempotency_key: str | None = None,
    on_complete: Chain = None,
    on_progress: Chain = None,
) -> Call[int]:
    """Returns the task's id, which is an earlier task's if the key was used before."""
    [id] = yield from enqueuing_many(
        app,
        task,
        [data],
        delay=delay,
        idempotency_keys=None if idempotency_key is None else [idempotency_key],
        on_complete=on_complete,
        on_progress=on_progress,
    )
    return id


def enqueuing_many(
    app: str,
    task: str,
    data: Iterable[dict[str, Any] | None],
    *,
    delay: float | timedelta | None = None,
    idempotency_keys: Sequence[str | None] | None = None,
    on_complete: Chain = None,
    on_progress: Chain = None,
) -> Call[list[int]]:
    """One task for each item of `data`, all or none. Returns their ids in order."""
    texts = [encode_data(item) for item in data]
    keys = None if idempotency_keys is None else list(idempotency_keys)
    if keys is not None and len(keys) != len(texts):
        raise InvalidInput("give one idempotency key for each item")
    chains = {
        name: dumps(chain) for name, chain in checked_chains(on_complete, on_progress).items()
    }
    shared = {
        "app": app,
        "task": task,
        "delay": as_interval(delay),
        "on_complete": chains.get("onComplete"),
        "on_progress": chains.get("onProgress"),
    }
    requests, start = [], 0
    for part in batches(texts):
        own = {"data": as_list(part), "idempotency_keys": keys and keys[start : start + len(part)]}
        requests.append(Request(sql("runtime/tasks#enqueue"), shared | own))
        start += len(part)
    rows = yield requests
    return [id for row in rows for id in row["enqueue_many"]]


enqueue = blocking(enqueuing)
enqueue_many = blocking(enqueuing_many)


def get_task(conn: Connection, task_id: int) -> dict[str, Any]:
    """A row of `spotter.tasks`."""
    row = sql("runtime/tasks#get").row(conn, id=task_id) if 0 < task_id < 2**63 else None
    if row is None:
        raise NotFound(f"there is no task {task_id}")
    return dict(row._asdict())


def list_tasks(
    conn: Connection,
    *,
    status: str | None = None,
    app: str | None = None,
    task: str | None = None,
    limit: int | None = 50,
    cursor: str | None = None,
) -> Page:
    """The latest tasks first."""
    if status not in (None, *STATUSES):
        raise InvalidInput(f"the status must be one of {', '.join(STATUSES)}")
    kinds = sql("runtime/tasks#find_kinds").value(conn, app=app, task=task)
    order = Order(id=int)
    bounds = order.bounds(limit, cursor)
    rows = sql("runtime/tasks#latest").rows(conn, status=status, kinds=kinds or [], **bounds)
    return order.cut([row._asdict() for row in rows], limit)


def task_backlog(conn: Connection) -> list[dict[str, Any]]:
    """For each kind of task: how many are `queued` and `running`, and the `oldest_wait`."""
    return [kind._asdict() for kind in sorted(sql("runtime/tasks#backlog").rows(conn))]


def retry_task(conn: Connection, task_id: int) -> None:
    """Queue a failed or cancelled task again, with all its attempts."""
    task = get_task(conn, task_id)
    if task["attempts"] == 0 and (task["error"] or {}).get("code") == INVALID_DATA:
        raise InvalidInput(f"task {task_id} has no data to run with: {task['error']['message']}")
    if not _retry(conn, task["status"], task_id=task_id):
        raise InvalidInput(
            f"task {task_id} is {task['status']}; only a failed or cancelled task "
            "that its app still declares can be retried"
        )


def retry_tasks(
    conn: Connection, *, status: str = "failed", app: str | None = None, task: str | None = None
) -> int:
    """Queue again every such task that can run. Returns how many there were."""
    if status not in ("failed", "cancelled"):
        raise InvalidInput("only failed or cancelled tasks can be retried")
    if not (kinds := sql("runtime/tasks#find_kinds").value(conn, app=app, task=task)):
        raise NotFound(f"there is no task {app or '*'}:{task or '*'}")
    return _retry(conn, status, kinds=kinds)


def cancel_task(conn: Connection, task_id: int) -> None:
    """End a queued or running task without firing its chain, and free its idempotency key."""
    get_task(conn, task_id)
    if not sql("runtime/tasks#cancel").value(conn, id=task_id):
        raise InvalidInput(f"task {task_id} has already ended: {get_task(conn, task_id)['status']}")


@contextmanager
def watch_tasks(
    conn: Connection,
    *,
    app: str | None = None,
    task_id: int | None = None,
    timeout: float | None = None,
) -> Iterator[Iterator[dict[str, Any]]]:
    """Gives the lifecycle updates from now on. They end after `timeout` seconds of silence."""
    if not conn.autocommit:
        raise InvalidInput("watching tasks needs a connection in autocommit mode")
    watcher = {"watcher": uuid4(), "app": app, "task": task_id}
    sql("runtime/tasks#read_updates").run(conn, **watcher)
    try:
        yield _updates(conn, watcher, timeout)
    finally:
        with suppress(psycopg.OperationalError):  # Then it expires by itself.
            sql("runtime/tasks#unwatch").run(conn, **watcher)


def _retry(
    conn: Connection, status: str, *, task_id: int | None = None, kinds: list[int] | None = None
) -> int:
    retry = sql("runtime/tasks#retry")
    return retry.run(conn, id=task_id, status=status, kinds=kinds, unrunnable=INVALID_DATA).rowcount


def _updates(conn: Connection, watcher: dict[str, Any], timeout: float | None) -> Iterator[Any]:
    heard = time.monotonic()
    while True:
        if rows := sql("runtime/tasks#read_updates").rows(conn, **watcher):
            yield from (row.body for row in rows)
            heard = time.monotonic()
        elif timeout is not None and time.monotonic() - heard > timeout:
            return
        else:
            time.sleep(_WATCH_INTERVAL)


def checked_chains(
    on_complete: Chain, on_progress: Chain, tasks: Collection[str] | None = None
) -> dict[str, Any]:
    """Given `tasks`, the chains may name only those."""
    if not on_complete and not on_progress:
        return {}
    from spotter.runtime.manifest_checks import check_chains  # Loads pydantic.

    return check_chains({"onComplete": on_complete or [], "onProgress": on_progress or []}, tasks)


def as_interval(delay: float | timedelta | None) -> timedelta | None:
    if delay is None or isinstance(delay, timedelta):
        return delay
    try:
        return timedelta(seconds=delay)
    except (OverflowError, ValueError, TypeError):
        raise InvalidInput(f"{delay!r} is not a delay in seconds") from None
