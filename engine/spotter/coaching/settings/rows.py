"""Automations as table rows: stored by a save, or injected into a preview."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from spotter.coaching.flows.definition import node_rows
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType, as_parameter
from spotter.coaching.messages.verdicts import Unsaved
from spotter.coaching.settings.automation import Automation, Rule, whole_numbers

Row = dict[str, Any]
RemovedBlocks = dict[tuple[str, str], Collection[int]]


@dataclass
class SettingsRows:
    triggers: dict[str, TriggerType] = field(default_factory=dict)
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
        nodes_by_flow: dict[str, Row] = {}
        for node in self.flow_nodes:
            nodes_by_flow.setdefault(node["flow"], {})[node["node"]] = node
        return {
            "nodes_by_flow": json.dumps(nodes_by_flow),
            "delayed_types": [type for type, trigger in self.triggers.items() if trigger.delayed],
            **{name: json.dumps(getattr(self, name)) for name in tables},
            "studio_ids": sorted({row["studio_id"] for row in self.automations}),
            "catalogue": as_parameter(self.triggers.values()),
        }

    @property
    def unsaved(self) -> Unsaved:
        return Unsaved({(row["studio_id"], row["type"]) for row in self.automations}, self.binds)

    def _add(self, key: Row, automation: Automation, trigger: TriggerType) -> None:
        self.triggers[trigger.type] = trigger
        bands = automation.threshold_by_frequency
        row = {
            **key,
            **_rule_columns(automation, trigger),
            "plan_ids": automation.plan_ids or [],
            "once": automation.repeat == "once",
            "message_old_lapses": automation.message_old_lapses,
            "days_by_frequency": bands and bands.model_dump(exclude_none=True),
            "document": automation.document(),
        }
        if automation.flow:
            mode, coach_ids = automation.assignee_mode, automation.assignee_coach_ids
            nodes = automation.flow.to_nodes(
                automation.title, mode or "RESPONSIBLE", coach_ids or []
            )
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


def _rule_columns(rule: Rule, trigger: TriggerType) -> Row:
    copied = (
        "enabled",
        "assignee_mode",
        "assignee_coach_ids",
        "notify",
        "notify_body",
        "form_types",
        "form_ids",
        "cooldown_days",
        "count_empty_days",
    )
    return {
        **{name: getattr(rule, name) for name in copied},
        "name": rule.title,
        "threshold": whole_numbers(rule.threshold_value),
        "unit": rule.threshold_unit if trigger.timed else None,
    }
