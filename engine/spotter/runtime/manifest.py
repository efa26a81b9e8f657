"""The shape of an app's `config.json`. Cross-checks read a `Declared` from pydantic's context."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from cronsim import CronSimError
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from spotter.field_types import Boolean, digits, number, tagged_by, whole, word
from spotter.runtime.expressions import ExpressionError, compile_condition, compile_template
from spotter.runtime.schedules import next_bucket


@dataclass(frozen=True)
class Declared:
    """The names that the rest of the manifest gives."""

    tasks: Collection[str] = ()
    subscriptions: Collection[str] = ()
    workers: Collection[str] = ()
    jobs: Collection[str] = ()
    workers_folder: Path | None = None


def _known(name: str, info: ValidationInfo, among: str, complaint: str) -> str:
    if isinstance(info.context, Declared) and name not in getattr(info.context, among):
        raise ValueError(f"{name!r} {complaint}")
    return name


def _declared_task(name: str, info: ValidationInfo) -> str:
    return _known(name, info, "tasks", "is not a declared task")


def _subscribed(name: str, info: ValidationInfo) -> str:
    if name.startswith("core:"):
        _known(name, info, "subscriptions", "is not in subscribedCoreEvents")
    return name


def _condition(text: str) -> str:
    compile_condition(text)
    return text


def _template(template: dict[str, Any]) -> dict[str, Any]:
    try:
        compile_template(template)
    except ExpressionError as error:
        raise ValueError("; ".join(error.problems) or str(error)) from None
    return template


def _entrypoint(path: str, info: ValidationInfo) -> str:
    if path != path.strip() or re.search(r"^\.?/|\.\.|//|\\", path):
        raise ValueError("must be a relative path with no './', '..', '//', '\\' or outer space")
    folder = info.context.workers_folder if info.context else None
    if folder and not (folder / path).is_file():
        raise ValueError(f"there is no file workers/{path}")
    return path


def _unreserved(slug: str) -> str:
    if slug in ("core", "platform"):
        raise ValueError(f"{slug!r} is reserved")
    return slug


def _cron(expression: str) -> str:
    if len(expression.split()) != 5:
        raise ValueError("a cron expression has five fields")
    try:
        first = next_bucket({"kind": "cron", "expression": expression}, datetime.now(UTC))
    except CronSimError as error:
        raise ValueError(f"not a valid cron expression: {error}") from None
    if first is None:
        raise ValueError("this cron expression never fires")
    return expression


_zones = cache(available_timezones)


def _zone(name: str) -> str:
    if name == "localtime" or name not in _zones():
        raise ValueError(f"{name!r} is not an IANA time zone, such as Asia/Jerusalem")
    return name


Count = Annotated[int, Field(ge=1), whole]
Name = Annotated[str, Field(min_length=1, max_length=128)]
Description = Annotated[str, Field(min_length=1, max_length=1024)]
Identifier = Annotated[Name, Field(pattern="^[a-z_]+$")]
TaskName = Annotated[Identifier, AfterValidator(_declared_task)]
Condition = Annotated[str, AfterValidator(_condition)]
Template = Annotated[dict[str, Any], AfterValidator(_template)]
Entrypoint = Annotated[str, Field(min_length=1, max_length=255), AfterValidator(_entrypoint)]
Command = Annotated[list[str], Field(min_length=1)]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", strict=True, frozen=True, defer_build=True
    )

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True, exclude_none=True)


class Link(Model):
    """An entry of `onComplete` or `onProgress`."""

    task_identifier: TaskName
    condition: Condition | None = None
    data_template: Template | None = None
    on_complete: list["Link"] = []


class Chains(Model):
    on_complete: list[Link] = []
    on_progress: list[Link] = []


class _Trigger(Chains):
    task_identifier: TaskName
    condition: Condition | None = None


class EventTrigger(_Trigger):
    kind: Literal["event"]
    event_identifier: Annotated[
        Name, Field(pattern="^(core:)?[a-z_]+$"), AfterValidator(_subscribed)
    ]
    data_template: Template | None = None
    trigger_key: Name | None = None


class Interval(Model):
    kind: Literal["interval"]
    interval: Count = Field(le=1_000_000)
    unit: Annotated[Literal["minutes", "hours", "days"], word(str.lower)]


class Cron(Model):
    kind: Literal["cron"]
    expression: Annotated[str, Field(max_length=512), AfterValidator(_cron)]
    timezone: Annotated[Name, AfterValidator(_zone)] | None = None


ScheduleConfig = Annotated[Interval | Cron, Field(discriminator="kind"), tagged_by("kind")]


class ScheduleTrigger(_Trigger):
    kind: Literal["schedule"]
    trigger_key: Name
    config: ScheduleConfig
    overlap: Annotated[Literal["allow", "skip"], word(str.lower)] = "allow"


class UserScope(Model):
    permissions: list[Name]


class FolderScope(Model):
    folder_id: Description


class ActionScope(Model):
    user: UserScope | None = None
    folder: FolderScope | None = None


class UserActionTrigger(_Trigger):
    kind: Literal["user_action"]
    scope: ActionScope | None = None


Trigger = Annotated[
    EventTrigger | ScheduleTrigger | UserActionTrigger,
    Field(discriminator="kind"),
    tagged_by("kind"),
]


class Handler(Model):
    type: Annotated[Literal["runtime", "docker"], word(str.lower)]
    identifier: Description

    @field_validator("identifier")
    @classmethod
    def _is_declared(cls, name: str, info: ValidationInfo) -> str:
        if info.data.get("type") == "docker":
            return _known(name, info, "jobs", "is not a <profile>:<job> of containerProfiles")
        return _known(name, info, "workers", "is not in runtimeWorkers") if info.data else name


class RetryPolicy(Model):
    backoff_seconds: Annotated[float, Field(ge=0, le=86400), number]


class TaskDefinition(Model):
    identifier: Identifier
    label: Name
    description: str
    handler: Handler
    timeout_seconds: Annotated[float, Field(gt=0, le=30 * 86400), number] = 300
    retry: RetryPolicy | None = None


class RuntimeWorker(Model):
    entrypoint: Entrypoint
    description: str
    label: Name | None = None
    environment_variables: dict[str, Annotated[str, digits]] = {}


class Resources(Model):
    gpu: Boolean = False
    memory_mb: Count | None = Field(None, alias="memoryMB")
    cpu_cores: Annotated[float, Field(gt=0, allow_inf_nan=False), number] | None = None


class ExecWorker(Model):
    kind: Literal["exec"]
    command: Command
    job_identifier: Name


class HttpJob(Model):
    identifier: Name


class HttpWorker(Model):
    kind: Literal["http"]
    command: Command
    port: Count = Field(le=65535)
    jobs: list[HttpJob]


ContainerWorker = Annotated[ExecWorker | HttpWorker, Field(discriminator="kind"), tagged_by("kind")]


class ContainerProfile(Model):
    image: Annotated[Description, Field(pattern=r"^[^-\s]\S*$")]  # Never read as an option.
    resources: Resources | None = None
    workers: list[ContainerWorker]


_IGNORED = {
    "icon",
    "ui",
    "database",
    "contributions",
    "settings",
    "permissions",
    "requiresStorage",
    "systemRequestRuntimeWorkers",
    "containerTarget",
}


class Manifest(Model):
    slug: Annotated[Name, Field(pattern="^[a-z0-9]+$"), AfterValidator(_unreserved)]
    label: Name
    description: Description
    subscribed_core_events: list[Annotated[Name, Field(pattern="^core:[a-z_]+$")]] = []
    tasks: list[TaskDefinition] = []
    runtime_workers: dict[Annotated[Name, Field(pattern="^[a-z0-9_]+$")], RuntimeWorker] = {}
    container_profiles: dict[Annotated[Name, Field(pattern="^[^:]+$")], ContainerProfile] = {}
    triggers: list[Trigger] = []

    @model_validator(mode="before")
    @classmethod
    def _without_ignored(cls, document: Any) -> Any:
        if not isinstance(document, dict):
            return document
        return {name: value for name, value in document.items() if name not in _IGNORED}

    def exec_job(self, identifier: str) -> tuple[ContainerProfile, ExecWorker] | None:
        """What runs `<profile>:<job>`, or None if that is an `http` job."""
        name, _, job = identifier.partition(":")
        profile = self.container_profiles[name]
        for worker in profile.workers:
            if isinstance(worker, ExecWorker) and worker.job_identifier == job:
                return profile, worker
        return None
