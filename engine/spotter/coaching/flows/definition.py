"""A flow as users write it, and as the rows that runs follow."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema, field_validator

from spotter.coaching.fields import (
    MAX_DAYS,
    Body,
    Document,
    FormTypes,
    Id,
    Ids,
    Name,
    Unit,
    seconds_in,
)
from spotter.field_types import number, tagged_by
from spotter.runtime.expressions import compile_condition

MAX_NODES = 50
_START = ""
_ASSIGNMENTS = {
    "anyOf": [{"enum": ["coach", "owner", None]}, {"type": "array", "items": {"type": "string"}}]
}


class _Step(Document):
    id: Id
    next: Id | None = None


class TaskNode(_Step):
    type: Literal["task"]
    name: Name | None = None
    assign: Annotated[Any, WithJsonSchema(_ASSIGNMENTS)] = None
    assignee_coach_ids: Ids | None = None

    @field_validator("assign")
    @classmethod
    def _known_assignment(cls, assign: Any) -> Any:
        if isinstance(assign, str) and (role := assign.strip().lower()) in ("coach", "owner"):
            return role
        if assign is None:
            return None
        if isinstance(assign, list) and all(
            isinstance(id, str) or type(id) is int for id in assign
        ):
            return [str(id) for id in assign]
        raise ValueError("must be 'coach', 'owner' or a list of coach ids")


class MessageNode(_Step):
    type: Literal["message"]
    body: Annotated[Body, Field(pattern=r"\S")]


class WaitNode(_Step):
    type: Literal["wait"]
    value: Annotated[float, Field(ge=0, le=MAX_DAYS), number]
    unit: Unit = "days"


class BranchNode(Document):
    id: Id
    type: Literal["branch"]
    condition: str
    then: Id | None = None
    otherwise: Id | None = Field(None, alias="else")

    @field_validator("condition")
    @classmethod
    def _parses(cls, condition: str) -> str:
        compile_condition(condition)
        return condition


class FormScope(Document):
    form_types: FormTypes | None = None
    form_ids: Ids | None = None


FlowNode = Annotated[
    TaskNode | MessageNode | WaitNode | BranchNode, Field(discriminator="type"), tagged_by("type")
]


class Flow(Document):
    trigger: FormScope | None = None
    nodes: Annotated[list[FlowNode], Field(min_length=1, max_length=MAX_NODES)]

    def exits(self, position: int) -> dict[str, str | None]:
        """Where a node leads, by field. An omitted field means the following node."""
        node = self.nodes[position]
        following = self.nodes[position + 1].id if position + 1 < len(self.nodes) else None
        fields = (
            {"then": "then", "else": "otherwise"} if node.type == "branch" else {"next": "next"}
        )
        return {
            written: getattr(node, name) if name in node.model_fields_set else following
            for written, name in fields.items()
        }

    def problems(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        ids = [node.id for node in self.nodes]
        for position, id in enumerate(ids):
            if id in ids[:position]:
                yield ("nodes", position, "id"), f"{id!r} is used twice"
            for field, target in self.exits(position).items():
                if target is not None and target not in ids:
                    yield ("nodes", position, field), f"no node has the id {target!r}"
        if len(set(ids)) < len(ids):
            return
        try:
            TopologicalSorter({id: self.exits(n).values() for n, id in enumerate(ids)}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            yield ("nodes", ids.index(cycle[0])), f"a cycle: {' -> '.join(cycle)}"

    def to_nodes(self, name: str | None, mode: str, coach_ids: list[str]) -> list["Node"]:
        """Task nodes inherit the automation's name and assignment."""
        nodes = []
        for position, written in enumerate(self.nodes):
            node = Node(written.id, written.type, *self.exits(position).values())  # type: ignore[arg-type]
            match written:
                case MessageNode():
                    node = replace(node, body=written.body)
                case WaitNode():
                    node = replace(node, wait_seconds=seconds_in(written.value, written.unit))
                case BranchNode():
                    node = replace(node, condition=written.condition)
                case TaskNode():
                    node = replace(
                        node, name=written.name or name, **_assignment(written, mode, coach_ids)
                    )
            nodes.append(node)
        return nodes


@dataclass(frozen=True)
class Node:
    node: str
    kind: str
    next: str | None = None
    otherwise: str | None = None
    condition: str | None = None
    wait_seconds: float | None = None
    wait_from_start: bool = False
    body: str | None = None
    block: int = 0
    name: str | None = None
    assignee_mode: str | None = None
    assignee_coach_ids: list[str] | None = None
    of_block: bool = False


def in_sequence(nodes: list[Node], then: str | None = None) -> list[Node]:
    targets = [*(node.node for node in nodes[1:]), then]
    return [replace(node, next=target) for node, target in zip(nodes, targets, strict=False)]


def node_rows(studio_id: str, nodes: list[Node]) -> tuple[str, list[dict[str, Any]]]:
    """The flow's hash, and its rows, each with the path from that node to the next stop."""
    nodes = [Node(_START, "start", next=nodes[0].node if nodes else None), *nodes]
    flow = hashlib.sha256(repr(nodes).encode()).hexdigest()[:24]
    by_id = {node.node: node for node in nodes}
    rows = []
    for node in nodes:
        steps, at = [], node.next if node.kind == "start" else node.node
        while at is not None and by_id[at].kind in ("task", "message"):
            steps.append(at)
            at = by_id[at].next
        rows.append(
            {**vars(node), "studio_id": studio_id, "flow": flow, "steps": steps, "stop": at}
        )
    return flow, rows


def _assignment(task: TaskNode, mode: str, coach_ids: list[str]) -> dict[str, Any]:
    if isinstance(task.assign, list):
        return {"assignee_mode": "SPECIFIC", "assignee_coach_ids": task.assign}
    return {
        "assignee_mode": {"coach": "RESPONSIBLE", "owner": "OWNER"}.get(task.assign, mode),
        "assignee_coach_ids": coach_ids
        if task.assignee_coach_ids is None
        else task.assignee_coach_ids,
    }
