"""Running one trigger over one scope: the step that sweeps and events share."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from spotter.coaching.catalogue import Trigger
from spotter.coaching.flow_definition import holds
from spotter.coaching.library import Library
from spotter.coaching.scope import Scope
from spotter.coaching.tally import Tally
from spotter.db.connection import Connection

# For this long, a message that answers an event function ignores quiet hours.
_PROMPT_FOR = timedelta(minutes=5)


@dataclass(frozen=True)
class Usage:
    """Where a type is on, and whether any of those rules has a flow or a message."""

    type: str
    studio_ids: list[str]
    flows: bool
    messages: bool


def apply_trigger(
    conn: Connection,
    library: Library,
    usage: Usage,
    scope: Scope,
    now: datetime,
    *,
    staged: bool = False,
    muted: bool = False,
    called_at: datetime | None = None,
    prompt: bool = True,
) -> Tally:
    """Raise, reopen and close, and take new runs as far as their first wait."""
    trigger = library.catalogue[usage.type]
    statement = library.statement(
        "coaching/apply",
        trigger,
        scope=scope.kind,
        staged=staged,
        flows=usage.flows,
        messages=usage.messages,
    )
    called_at = called_at or now
    prompt_until = called_at + _PROMPT_FOR if prompt and not trigger.swept else None
    applied = statement.row(
        conn,
        **trigger.binds,
        **scope.binds,
        now=now,
        muted=muted,
        called_at=called_at,
        prompt_until=prompt_until,
    )
    tally = Tally().add(applied)
    for runs in applied.started or ():
        tally.add(advance_runs(conn, library, trigger, runs, now, list_items=not scope.wide))
    return tally


def advance_runs(
    conn: Connection,
    library: Library,
    trigger: Trigger,
    runs: str | None,
    now: datetime,
    *,
    list_items: bool = False,
) -> Tally:
    """Move a JSON list of runs on until each waits or ends: one statement for each branch depth."""
    tally = Tally()
    while runs:
        moved = library.statement("flows/advance", trigger).row(
            conn, **trigger.binds, runs=runs, now=now, list_items=list_items
        )
        tally.add(moved)
        answered = [
            {
                "studio_id": run["studio_id"],
                "id": run["id"],
                "answer": run["condition"] and holds(run["condition"], run["scope"]),
            }
            for run in moved.unfinished or ()
        ]
        runs = json.dumps(answered) if answered else None
    return tally


def sync_owners(
    conn: Connection, library: Library, scope: Scope, types: list[str], **structure: bool
) -> int:
    statement = library.statement("coaching/sync_owners", scope=scope.kind, **structure)
    return int(statement.value(conn, **scope.binds, types=types))
