"""The flow of a type with a delay, built from its rules as they stand when its event arrives."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from spotter.coaching.flows.definition import Flow, Node, in_sequence, node_rows
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction


def store_delayed_flows(tx: Transaction, trigger: TriggerType, selection: Selection) -> str:
    """Returns each selected studio's flow, as a JSON object."""
    flows, rows = {}, []
    found = tx.query("coaching/flows/flows#delayed_rules", trigger, selection).rows()
    for studio, (first, *others) in groupby(found, lambda rule: rule.studio_id):
        nodes = _own(first) if first.own_flow else in_sequence([*_blocks([first, *others])])
        flows[studio], studios_rows = node_rows(studio, nodes)
        rows += studios_rows
    tx.query("coaching/flows/flows#store").run(flow_nodes=json.dumps(rows))
    return json.dumps(flows)


def _own(rule: Any) -> list[Node]:
    flow = Flow.model_validate(rule.own_flow)
    nodes = flow.to_nodes(rule.title, rule.assignee_mode, rule.assignee_coach_ids)
    name = "delay"
    while any(node.node == name for node in nodes):
        name += "_"
    return in_sequence(_delay(name, rule), nodes[0].node) + nodes


def _blocks(rules: list[Any]) -> Iterator[Node]:
    for rule in (rule for rule in rules if rule.enabled):
        yield from _delay(f"delay{rule.block}", rule)
        owners = {name: getattr(rule, name) for name in ("assignee_mode", "assignee_coach_ids")}
        yield Node(f"t{rule.block}", "task", block=rule.block, name=rule.title, **owners)
        if rule.message_body:
            yield Node(
                f"m{rule.block}", "message", block=rule.block, body=rule.message_body, of_block=True
            )


def _delay(name: str, rule: Any) -> list[Node]:
    wait = Node(name, "wait", wait_seconds=rule.seconds, wait_from_start=True)
    return [wait] if rule.seconds else []
