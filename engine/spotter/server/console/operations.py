"""The Operations pages, for the platform alone."""

import threading
from collections import defaultdict
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Path, Response

from spotter.paging import Row
from spotter.runtime.tasks import STATUSES
from spotter.server.access import Access
from spotter.server.console.addresses import address
from spotter.server.console.routing import page_router
from spotter.server.console.screen import PAGE_SIZE, Anywhere
from spotter.server.console.wording import Titles
from spotter.server.database import Api, Conn
from spotter.server.failures import TRY_AGAIN, Failure
from spotter.wording import counted

TaskId = Annotated[int, Path(alias="taskId", ge=1, lt=2**63)]
MessageAction = Literal["release", "retry", "cancel"]

_CHARTED_SWEEPS = 168  # A week of hourly ones.
_SECONDS_FOR_A_TURN = 20
_MESSAGE_FILTERS: dict[str, dict[str, Any]] = {
    "waiting": {"status": "pending"},
    "retrying": {"retrying": True},
    "failed": {"status": "failed"},
}
_MESSAGE_ACTIONS = {"release": "released", "retry": "queued again", "cancel": "cancelled"}
# The checks read whole tables of the host's, so reloading the page must not pile them up.
_one_checkup = threading.Lock()

router = page_router(Access.PLATFORM, "/operations")


@router.get("")
def health(screen: Anywhere, conn: Conn, spotter: Api) -> Response:
    return screen.show(
        "operations/health.html",
        sweeps=spotter.list_sweeps(conn, limit=1),
        backlog=spotter.task_backlog(conn),
        # A page of each, since a count would have no bound.
        failed_tasks=spotter.list_tasks(conn, status="failed", limit=PAGE_SIZE),
        retrying=spotter.messages(conn, retrying=True, limit=PAGE_SIZE),
        failed=spotter.messages(conn, status="failed", limit=PAGE_SIZE),
        delivery=spotter.delivery_status(conn),
    )


@router.get("/findings")
def findings(screen: Anywhere, spotter: Api) -> Response:
    if not _one_checkup.acquire(timeout=_SECONDS_FOR_A_TURN):
        raise Failure(503, "an earlier check is still under way", headers=TRY_AGAIN)
    try:
        found = spotter.doctor(screen.request.app.state.dsn)
    finally:
        _one_checkup.release()
    return screen.show("operations/findings.html", findings=found)


@router.get("/sweeps")
def sweeps(
    screen: Anywhere, conn: Conn, spotter: Api, failed: bool = False, cursor: str | None = None
) -> Response:
    found = spotter.list_sweeps(conn, failed=failed or None, limit=PAGE_SIZE, cursor=cursor)
    for sweep in found:
        sweep["causes"] = _by_error(sweep["failures"])
    return screen.show(
        "operations/sweeps.html",
        sweeps=found,
        failed=failed,
        times=spotter.sweep_times(conn, limit=_CHARTED_SWEEPS),
        titles=Titles.of(spotter.catalogue(conn)),
    )


@router.get("/tasks")
def tasks(
    screen: Anywhere,
    conn: Conn,
    spotter: Api,
    status: str = "",
    kind: str = "",
    cursor: str | None = None,
) -> Response:
    found = spotter.list_tasks(
        conn, status=status or None, **_named(kind), limit=PAGE_SIZE, cursor=cursor
    )
    backlog = spotter.task_backlog(conn)
    kinds = ["{owner_id}:{identifier}".format_map(each) for each in backlog]
    return screen.show(
        "operations/tasks.html",
        tasks=found,
        backlog=backlog,
        statuses={each: each.capitalize() for each in STATUSES},
        kinds={each: each for each in kinds},
        status=status,
        kind=kind,
    )


@router.post("/tasks/retry")
def retry_tasks(
    screen: Anywhere, conn: Conn, spotter: Api, status: str, kind: str = ""
) -> Response:
    count = spotter.retry_tasks(conn, status=status, **_named(kind))
    back = address("operations", "tasks", status=status, kind=kind)
    return screen.go(back, f"{counted(count, 'task')} queued again.")


@router.get("/tasks/{taskId}")
def task(screen: Anywhere, conn: Conn, spotter: Api, id: TaskId) -> Response:
    found = spotter.get_task(conn, id)
    log = [
        {**entry, "at": datetime.fromisoformat(entry["at"])}
        for entry in (*found["system_log"], *found["task_log"])
    ]
    log.sort(key=lambda entry: entry["at"])
    return screen.show("operations/task.html", task=found, log=log)


@router.post("/tasks/{taskId}/retry")
def retry_task(screen: Anywhere, conn: Conn, spotter: Api, id: TaskId) -> Response:
    spotter.retry_task(conn, id)
    return screen.go(address("operations", "tasks", id), "Queued again.")


@router.post("/tasks/{taskId}/cancel")
def cancel_task(screen: Anywhere, conn: Conn, spotter: Api, id: TaskId) -> Response:
    spotter.cancel_task(conn, id)
    return screen.go(address("operations", "tasks", id), "Cancelled.")


@router.get("/messages")
def messages(
    screen: Anywhere,
    conn: Conn,
    spotter: Api,
    show: Literal["waiting", "retrying", "failed"] = "waiting",
    studio: str = "",
    type: str = "",
    cursor: str | None = None,
) -> Response:
    filters = {"type": type or None, **_MESSAGE_FILTERS[show]}
    found = spotter.messages(conn, studio or None, **filters, limit=PAGE_SIZE, cursor=cursor)
    return screen.show(
        "operations/messages.html",
        messages=found,
        named=spotter.name_clients(conn, [(m["studio_id"], m["client_id"]) for m in found]),
        delivery=spotter.delivery_status(conn),
        titles=Titles.of(spotter.catalogue(conn)),
        shown=show,
        studio_id=studio,
        type=type,
    )


@router.post("/delivery/pause")
def pause(screen: Anywhere, conn: Conn, spotter: Api) -> Response:
    spotter.pause_messages(conn)
    return screen.go(screen.back(address("operations", "messages")), "Delivery is paused.")


@router.post("/delivery/resume")
def resume(screen: Anywhere, conn: Conn, spotter: Api) -> Response:
    spotter.resume_messages(conn)
    return screen.go(screen.back(address("operations", "messages")), "Delivery has resumed.")


@router.get("/messages/{action}")
def confirm_steering(
    screen: Anywhere,
    conn: Conn,
    spotter: Api,
    action: MessageAction,
    studio: str = "",
    type: str = "",
) -> Response:
    return screen.show(
        "operations/steer_messages.html",
        action=action,
        chosen=spotter.get_studio(conn, studio) if studio else None,
        title=type and Titles.of(spotter.catalogue(conn))[type],
    )


@router.post("/messages/{action}")
def steer(
    screen: Anywhere,
    conn: Conn,
    spotter: Api,
    action: MessageAction,
    studio: str = "",
    type: str = "",
) -> Response:
    count = getattr(spotter, f"{action}_messages")(conn, studio or None, type=type or None)
    said = f"{counted(count, 'message')} {_MESSAGE_ACTIONS[action]}."
    return screen.go(screen.back(address("operations", "messages")), said)


def _named(kind: str) -> dict[str, Any]:
    app, _, task = kind.partition(":")
    return {"app": app or None, "task": task or None}


def _by_error(failures: list[Row]) -> dict[str, list[Row]]:
    causes = defaultdict(list)
    for failure in failures:
        causes[failure["error"]].append(failure)
    return causes
