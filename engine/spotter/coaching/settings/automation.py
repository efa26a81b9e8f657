"""An automation as users write it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from spotter.coaching.fields import (
    MAX_DAYS,
    Body,
    Document,
    FormTypes,
    Id,
    Ids,
    Name,
)
from spotter.coaching.flows.definition import Flow
from spotter.errors import Steps
from spotter.field_types import Boolean, number, whole, word

MAX_BLOCKS = 5
MAX_THRESHOLD = 1e9

Key = tuple[str, str]
"""An automation's studio and type."""
Days = Annotated[float, Field(ge=0, le=MAX_DAYS), number]


class Rule(Document):
    """What a block inherits from its automation."""

    enabled: Boolean = True
    name: Name | None = None
    threshold_value: Annotated[float, Field(ge=0, le=MAX_THRESHOLD), number] | None = None
    threshold_unit: Annotated[Name, word(str.lower)] | None = None
    assignee_mode: (
        Annotated[Literal["RESPONSIBLE", "SPECIFIC", "OWNER"], word(str.upper)] | None
    ) = None
    assignee_coach_ids: Ids | None = None
    notify: Boolean | None = None
    notify_body: Body | None = None
    form_types: FormTypes | None = None
    form_ids: Ids | None = None
    cooldown_days: Days | None = None
    count_empty_days: Boolean | None = None

    @property
    def title(self) -> str | None:
        return self.name if self.name and self.name.strip() else None


class Block(Rule):
    ordinal: Annotated[int, Field(ge=0, lt=MAX_BLOCKS), whole] | None = None


class FrequencyBands(Document):
    low: Days | None = None
    medium: Days | None = None
    high: Days | None = None


class Automation(Rule):
    studio_id: Id
    type: Id
    plan_ids: Ids | None = None
    repeat: Annotated[Literal["episode", "once"], word(str.lower)] | None = None
    message_old_lapses: Boolean | None = None
    threshold_by_frequency: FrequencyBands | None = None
    tasks: Annotated[list[Block], Field(max_length=MAX_BLOCKS)] | None = None
    flow: Flow | None = None

    @property
    def key(self) -> Key:
        return self.studio_id, self.type

    @property
    def blocks(self) -> dict[int, Block]:
        return {ordinal: block for _, ordinal, block in self.placed_blocks()}

    def placed_blocks(self) -> Iterator[tuple[Steps, int, Block]]:
        """Each block, after its path and its ordinal."""
        for position, block in enumerate(self.tasks or ()):
            yield ("tasks", position), position if block.ordinal is None else block.ordinal, block

    @cached_property
    def parts(self) -> list[tuple[Steps, int | str | None, dict[str, Any]]]:
        """Each object in it that has settings: its path, its ordinal or id, and its fields."""
        written = self.model_dump(by_alias=True, exclude_none=True)
        flow = written.get("flow", {})
        nodes = enumerate(flow.get("nodes", ()))
        return [
            ((), None, written),
            *((path, n, written["tasks"][path[1]]) for path, n, _ in self.placed_blocks()),
            (("flow", "trigger"), None, flow.get("trigger", {})),
            *((("flow", "nodes", n), node["id"], node) for n, node in nodes),
        ]

    def id_lists(self, *names: str) -> Iterator[tuple[Steps, int | str | None, list[str]]]:
        """Each list in a field of these names, after its path and what holds it."""
        for path, holder, fields in self.parts:
            for name, ids in fields.items():
                if name in names and ids and isinstance(ids, list):
                    yield (*path, name), holder, ids

    def conditions(self) -> dict[Steps, str]:
        return {
            (*path, "condition"): fields["condition"]
            for path, _, fields in self.parts
            if "condition" in fields
        }

    def bodies(self) -> dict[Steps, str]:
        return {
            (*path, name): fields[name]
            for path, _, fields in self.parts
            for name in ("notifyBody", "body")
            if name in fields
        }

    def problems(self) -> Iterator[tuple[Steps, str]]:
        if len(self.blocks) < len(self.tasks or ()):
            yield ("tasks",), "two blocks have the same ordinal"
        if self.flow:
            yield from ((("flow", *path), text) for path, text in self.flow.problems())

    def document(self) -> dict[str, Any]:
        """What was written, with its letter case tidied."""
        written = self.model_dump(by_alias=True, exclude_unset=True)
        return dict(whole_numbers({"studioId": self.studio_id, "type": self.type, **written}))


def whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: whole_numbers(member) for name, member in value.items()}
    if isinstance(value, list):
        return [whole_numbers(member) for member in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
