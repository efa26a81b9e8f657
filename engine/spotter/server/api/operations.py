"""Tasks and sweeps, for those who run the platform."""

from typing import Annotated, Any, Literal

from fastapi import Path, Query
from pydantic import Field

from spotter.server.access import Access
from spotter.server.api.routing import Answer, Paged, Place, Time, json_router
from spotter.server.database import Api, Conn
from spotter.server.failures import SERIAL

router = json_router(Access.PLATFORM, "Operations", "/v1")

TaskStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
TaskId = Annotated[str, Path(alias="taskId", pattern=SERIAL, description="The task's `id`.")]


class Task(Answer):
    id: str
    owner_id: str = Field(description="Its app, or `core` for the engine's own.")
    task_identifier: str
    status: TaskStatus
    data: dict[str, Any]
    invocation: dict[str, Any] = Field(description="What started it.")
    attempts: int
    setbacks: int = Field(description="Failures that used no attempt.")
    result: Any
    error: dict[str, Any] | None
    progress: Any
    system_log: list[dict[str, Any]] = Field(description="Its attempts.")
    task_log: list[dict[str, Any]] = Field(description="What its handler logged.")
    target_user_id: str | None
    target_location_folder_id: str | None
    target_location_object_key: str | None
    created_at: Time
    run_at: Time | None
    started_at: Time | None
    finished_at: Time | None


class TaskPage(Paged):
    tasks: list[Task]


class SweepStep(Answer):
    type: str | None = Field(None, description="Null for the work that all types share.")
    seconds: float = 0
    raised: int = 0
    reopened: int = 0
    closed: int = 0
    reassigned: int = 0
    woken: int = 0
    runs: int = 0
    messages: int = 0
    failed: int = 0


class SweepFailure(Answer):
    studio_id: str | None
    type: str | None
    error: str


class Sweep(Answer):
    id: str
    started_at: Time
    finished_at: Time
    as_of: Time = Field(description="The time that its rules were judged at.")
    whole: bool = Field(description="It covered every studio and type.")
    steps: list[SweepStep]
    failures: list[SweepFailure] = Field(description="The first 1,000.")


class SweepPage(Paged):
    sweeps: list[Sweep]


@router.get("/tasks", response_model=TaskPage)
def list_tasks(
    place: Place,
    spotter: Api,
    conn: Conn,
    status: Annotated[TaskStatus | None, Query(description="Only those with this status.")] = None,
    app: Annotated[str | None, Query(description="Only this app's.")] = None,
    task: Annotated[str | None, Query(description="Only those with this identifier.")] = None,
) -> Any:
    """The newest first."""
    page = spotter.list_tasks(conn, status=status, app=app, task=task, **place)
    return {"tasks": page, "next_cursor": page.next_cursor}


@router.get("/tasks/{taskId}", response_model=Task)
def get_task(id: TaskId, spotter: Api, conn: Conn) -> Any:
    """One task, with its logs."""
    return spotter.get_task(conn, int(id))


@router.post("/tasks/{taskId}/retry", response_model=Task)
def retry_task(id: TaskId, spotter: Api, conn: Conn) -> Any:
    """Queue a failed or cancelled task again."""
    spotter.retry_task(conn, int(id))
    return get_task(id, spotter, conn)


@router.post("/tasks/{taskId}/cancel", response_model=Task)
def cancel_task(id: TaskId, spotter: Api, conn: Conn) -> Any:
    """End a queued or running task."""
    spotter.cancel_task(conn, int(id))
    return get_task(id, spotter, conn)


@router.get("/sweeps", response_model=SweepPage)
def list_sweeps(
    place: Place,
    spotter: Api,
    conn: Conn,
    failed: Annotated[bool | None, Query(description="Only those with failures, or none.")] = None,
) -> Any:
    """The newest first."""
    page = spotter.list_sweeps(conn, failed=failed, **place)
    return {"sweeps": page, "next_cursor": page.next_cursor}
