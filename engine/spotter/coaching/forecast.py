"""What a trigger would change, read from the plan that the sweep applies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from spotter.coaching.catalogue import Trigger
from spotter.coaching.flow_definition import START, holds
from spotter.coaching.library import Library
from spotter.coaching.scope import Scope
from spotter.coaching.tally import Tally
from spotter.db.connection import Connection


@dataclass
class Forecast:
    tally: Tally = field(default_factory=Tally)
    closed_ids: set[int] = field(default_factory=set)
    gained: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Items raised or reopened, by studio and coach."""

    def give(self, studio_id: str, owner_ids: list[str]) -> None:
        self.gained.update((studio_id, coach) for coach in owner_ids)


def forecast(
    conn: Connection,
    library: Library,
    trigger: Trigger,
    scope: Scope,
    now: datetime,
    *,
    staged: bool = False,
    injected: dict[str, Any] | None = None,
) -> Forecast:
    statement = library.statement(
        "sweep/forecast", trigger, scope=scope.kind, staged=staged, injected=bool(injected)
    )
    result, runs = Forecast(), []
    for row in statement.run(conn, **{**(injected or {}), **trigger.binds, **scope.binds}, now=now):
        if row.change == "start":
            runs.append(row)
        elif row.change == "resume":
            result.tally.runs += 1
        elif row.change == "close":
            result.closed_ids.add(row.id)
        else:
            result.give(row.studio_id, row.owner_ids)
            result.tally.raised += row.change == "raise"
            result.tally.reopened += row.change == "reopen"
            result.tally.messages += row.announced
    result.tally.closed = len(result.closed_ids)
    result.tally.runs += len(runs)
    if runs:
        _add_first_steps(conn, library, runs, injected or {}, result)
    return result


def _add_first_steps(
    conn: Connection, library: Library, runs: list[Any], injected: dict[str, Any], result: Forecast
) -> None:
    binds = {
        **injected,
        "studio_ids": [run.studio_id for run in runs],
        "client_ids": [run.client_id for run in runs],
        "flows": [run.flow for run in runs],
    }
    distinct = {name: list(set(binds[name])) for name in ("studio_ids", "flows")}
    flows: dict[str, dict[str, Any]] = {}
    for node in library.statement("flows/nodes", injected=bool(injected)).run(
        conn, **binds | distinct
    ):
        flows.setdefault(node.flow, {})[node.node] = node
    trainees = library.statement("flows/forecast_trainees", injected=bool(injected)).run(
        conn, **binds
    )
    for run, trainee in zip(runs, trainees, strict=True):
        for step in _until_first_wait(flows[run.flow], {"client": trainee.client, **run.findings}):
            if step.kind == "task":
                result.tally.raised += 1
                result.give(run.studio_id, trainee.owners_by_node[step.node])
            else:
                result.tally.messages += 1


def _until_first_wait(nodes: dict[str, Any], scope: dict[str, Any]) -> Iterator[Any]:
    at: str | None = START
    while at is not None:
        yield from (nodes[step] for step in nodes[at].steps)
        stop = nodes.get(nodes[at].stop)
        if stop is None or stop.wait_seconds:
            return
        at = stop.next if stop.kind == "wait" or holds(stop.condition, scope) else stop.otherwise
