"""Running one trigger over a selection of trainees: the step that sweeps and events share."""

from datetime import datetime, timedelta

from spotter.coaching.flows.delayed import store_delayed_flows
from spotter.coaching.flows.walking import advance_runs
from spotter.coaching.messages.surges import hold_surges
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Transaction

# For this long after an event function's call, a type that `replies` skips quiet time.
_PROMPT_FOR = timedelta(minutes=5)


def apply_trigger(
    tx: Transaction,
    enabled: EnabledType,
    selection: Selection,
    *,
    muted: bool = False,
    called_at: datetime | None = None,
    fell_due: str = "{}",
) -> Tally:
    """Raise, reopen and close, and take new runs as far as their first wait.

    `fell_due` has the times of events that no call announced, as JSON by studio and subject.
    """
    trigger, tally = tx.library.catalogue[enabled.type], Tally()
    assert not trigger.swept or set(selection.studio_ids) <= set(tx.studios)
    values = {
        "muted": muted,
        "fell_due": fell_due,
        "called_at": called_at or tx.now,
        "prompt_until": called_at + _PROMPT_FOR if called_at and not trigger.swept else None,
        "delayed_flows": trigger.delayed and store_delayed_flows(tx, trigger, selection),
    }
    for flows, messages in ((enabled.flows or trigger.delayed, enabled.messages), (True, True)):
        applied = tx.query(
            "coaching/sweep/apply",
            trigger,
            selection,
            flows=flows,
            messages=messages,
        ).row(**values)
        tally.add(applied)
        for runs in applied.started if flows else ():
            tally.add(advance_runs(tx, trigger, runs, list_items=selection.kind == "trainee"))
        if not applied.outgrown:
            break
    hold_surges(tx, trigger, tally.drafts)
    return tally


def tend(
    tx: Transaction,
    selection: Selection,
    types: list[str],
    *,
    dry_run: bool = False,
) -> set[int]:
    """Notes who is away, back or missing. Returns the items of the deleted, which it closes."""
    query = tx.query("coaching/sweep/tend", None, selection, dry_run=dry_run)
    return set(query.value(types=types))


def sync_owners(
    tx: Transaction,
    selection: Selection,
    types: list[str],
    *,
    dry_run: bool = False,
) -> int:
    query = tx.query("coaching/sweep/steps#sync_owners", None, selection, dry_run=dry_run)
    return int(query.value(types=types))
