"""Automations as table rows: stored by a save, or injected into a preview."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from spotter.coaching.catalogue import Trigger, as_parameter
from spotter.coaching.flow_definition import Node, in_sequence, node_rows
from spotter.coaching.library import Library
from spotter.coaching.settings import Automation, Rule, whole_numbers

Row = dict[str, Any]
RemovedBlocks = dict[tuple[str, str], Collection[int]]


@dataclass
class SettingsRows:
    triggers: dict[str, Trigger] = field(default_factory=dict)
    automations: list[Row] = field(default_factory=list)
    blocks: list[Row] = field(default_factory=list)
    flow_nodes: list[Row] = field(default_factory=list)
    removed_blocks: list[Row] = field(default_factory=list)

    @classmethod
    def of(
        cls, automations: Iterable[Automation], removed: RemovedBlocks, library: Library
    ) -> Self:
        rows = cls()
        for automation in automations:
            key = {"studio_id": automation.studio_id, "type": automation.type}
            gone = removed.get((automation.studio_id, automation.type), ())
            rows.removed_blocks += [{**key, "block": ordinal} for ordinal in gone]
            rows._add(key, automation, library.catalogue[automation.type])
        return rows

    @property
    def binds(self) -> dict[str, Any]:
        tables = ("automations", "blocks", "flow_nodes", "removed_blocks")
        return {
            **{name: json.dumps(getattr(self, name)) for name in tables},
            "studio_ids": sorted({row["studio_id"] for row in self.automations}),
            "catalogue": as_parameter(self.triggers.values()),
        }

    def _add(self, key: Row, automation: Automation, trigger: Trigger) -> None:
        self.triggers[trigger.type] = trigger
        bands = automation.threshold_by_frequency
        row = {
            **key,
            **_rule_columns(automation, trigger),
            "plan_ids": automation.plan_ids or [],
            "once": automation.repeat == "once",
            "days_by_frequency": bands and bands.model_dump(exclude_none=True),
            "document": automation.document(),
        }
        if (nodes := _nodes(automation, trigger)) is not None:
            row["flow"], flow_rows = node_rows(automation.studio_id, nodes)
            self.flow_nodes += flow_rows
        scope = automation.flow and automation.flow.trigger
        if scope and scope.model_dump(exclude_none=True):
            row.update(form_types=scope.form_types, form_ids=scope.form_ids)
        self.automations.append(row)
        self.blocks += [
            {**key, "ordinal": ordinal, **_rule_columns(block, trigger)}
            for ordinal, block in automation.blocks.items()
        ]


def _rule_columns(rule: Rule, trigger: Trigger) -> Row:
    copied = (
        "enabled",
        "assignee_mode",
        "assignee_coach_ids",
        "notify",
        "notify_body",
        "form_types",
        "form_ids",
    )
    return {
        **{name: getattr(rule, name) for name in copied},
        "name": rule.title,
        "threshold": whole_numbers(rule.threshold_value),
        "unit": rule.threshold_unit if trigger.timed else None,
    }


def _nodes(automation: Automation, trigger: Trigger) -> list[Node] | None:
    """The flow that the automation runs, if it runs one. A type with a delay always does."""
    if automation.flow is None:
        return _flow_from_blocks(automation, trigger) if trigger.measure == "delay" else None
    nodes = automation.flow.to_nodes(automation.title, *_assignment(automation))
    if trigger.measure != "delay" or not automation.seconds(trigger):
        return nodes
    name = "delay"
    while any(node.node == name for node in nodes):
        name += "_"
    return in_sequence([_delay(name, automation.seconds(trigger))], nodes[0].node) + nodes


def _flow_from_blocks(automation: Automation, trigger: Trigger) -> list[Node]:
    rules = {n: block.inheriting(automation) for n, block in automation.blocks.items()} or {
        0: automation
    }
    nodes = []
    for ordinal, rule in sorted(
        rules.items(), key=lambda pair: (pair[1].seconds(trigger), pair[0])
    ):
        if automation.blocks and not rule.enabled:
            continue
        if rule.seconds(trigger):
            nodes.append(_delay(f"delay{ordinal}", rule.seconds(trigger)))
        mode, coach_ids = _assignment(rule)
        nodes.append(
            Node(
                f"t{ordinal}",
                "task",
                block=ordinal,
                name=rule.title,
                assignee_mode=mode,
                assignee_coach_ids=coach_ids,
            )
        )
        if rule.notify and (rule.notify_body or "").strip():
            nodes.append(Node(f"m{ordinal}", "message", block=ordinal, body=rule.notify_body))
    return in_sequence(nodes)


def _delay(name: str, seconds: float) -> Node:
    return Node(name, "wait", wait_seconds=seconds, wait_from_start=True)


def _assignment(rule: Rule) -> tuple[str, list[str]]:
    return rule.assignee_mode or "RESPONSIBLE", rule.assignee_coach_ids or []
