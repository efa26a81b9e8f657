"""Checks that the engine's work is getting done."""

from collections.abc import Iterator

from spotter.coaching.transaction import Transaction
from spotter.db.templates import sql
from spotter.tuning.doctor.findings import (
    LATE_SECONDS,
    START_A_WORKER,
    Finding,
    duration,
    fault,
    ok,
    warning,
)
from spotter.wording import counted

_SWEEP_LATE_SECONDS = 2 * 3600


def owners(tx: Transaction) -> list[Finding]:
    return [
        warning(
            f"studio {row.studio_id!r} has {counted(row.items, 'live item')} that nobody owns"
            + (f" (one of {row.studios:,} such studios)" if row.studios > 1 else ""),
            "Give the studio an active coach who is an owner. The next sweep hands them over.",
        )
        for row in tx.query("tuning/doctor#ownerless").rows()
    ] or [ok("every live item has an owner")]


def sweeps(tx: Transaction) -> Iterator[Finding]:
    last = tx.query("tuning/doctor#last_sweep").row()
    if last is None:
        yield warning("no whole sweep has run", "Run `spotter sweep`, or start `spotter run`.")
        return
    age = f"the last whole sweep was {duration(last.age)} ago"
    if last.age < _SWEEP_LATE_SECONDS:
        yield ok(age)
    elif sql("coaching/sweep/log#scheduler_seen").value(tx.conn):
        yield fault(age, START_A_WORKER)
    else:
        yield warning(age, "Start `spotter run`, which sweeps every hour.")
    for failure in last.failures:
        yield fault(
            f"{failure['type'] or 'owner sync'} failed in it for "
            f"{counted(failure['studios'], 'studio')}: {failure['error']}",
            "Correct the cause and run `spotter sweep`. The view spotter.sweep_runs names them.",
        )


def tasks(tx: Transaction) -> list[Finding]:
    findings = [
        fault(
            f"{counted(kind.queued, 'task')} of {kind.owner_id}:{kind.identifier} queued, "
            f"the oldest due for {duration(kind.oldest_wait)}",
            START_A_WORKER
            if kind.owner_id == "core"
            else f"The app is paused: run `spotter apps resume {kind.owner_id}`."
            if kind.paused
            else "Start a worker with this app (--app), or more workers if it has some.",
        )
        for kind in sql("runtime/tasks#backlog").rows(tx.conn)
        if kind.oldest_wait > LATE_SECONDS
    ]
    findings += [
        (fault if kind.seconds > LATE_SECONDS else warning)(
            f"{counted(kind.tasks, 'task')} of core:{kind.identifier} being retried, "
            f"the oldest for {duration(kind.seconds)}: {kind.error}",
            "Nothing is lost: each goes ahead once the cause is put right.",
        )
        for kind in sql("runtime/tasks#held_up").rows(tx.conn)
    ]
    stuck = tx.query("tuning/doctor#stuck_work").row(
        disabled=[*tx.library.disabled], late=LATE_SECONDS
    )
    for number, noun, state in (
        (stuck.abandoned_tasks, "task", "still marked running for a worker that is gone"),
        (stuck.events, "event", "waiting for a worker"),
        (stuck.notes, "change", "noted, and waiting for a worker"),
        (stuck.runs, "flow run", "overdue"),
    ):
        if number:
            findings.append(fault(f"{counted(number, noun)} {state}", START_A_WORKER))
    if stuck.failing_notes:
        message = f"{counted(stuck.failing_notes, 'noted trainee')} cannot be swept"
        findings.append(fault(message, "Run `spotter sweep`, which names the cause."))
    if stuck.failed_tasks:
        message = f"{counted(stuck.failed_tasks, 'task')} failed in the last day"
        findings.append(warning(message, "See `spotter tasks list --status failed`."))
    return findings or [ok("no task, event or flow run is stuck")]


def transactions(tx: Transaction) -> list[Finding]:
    return [
        warning(
            f"{row.holder} has been open for {row.since}, so vacuum cannot clear the queue",
            f"End it, if it was forgotten: {row.remedy};",
        )
        for row in tx.query("tuning/doctor#old_transactions").rows(late=LATE_SECONDS)
    ] or [ok("none is old")]
