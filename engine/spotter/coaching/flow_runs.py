"""Moving flow runs on when their waits end, in sets."""

import json
import logging
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import reduce
from itertools import groupby, islice
from typing import Any

from spotter.coaching.batches import STUDIOS_PER_BATCH
from spotter.coaching.catalogue import Trigger
from spotter.coaching.library import Library
from spotter.coaching.raising import advance_runs
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Conditions, OpenTransaction, take_studios
from spotter.db.connection import Connection

log = logging.getLogger("spotter.flows")

RUNS_PER_BATCH = 2000


def due_runs(
    conn: Connection,
    library: Library,
    now: datetime | None,
    limit: int,
    skipped: Sequence[str] = (),
) -> list[Any]:
    """The ids of due runs, in a row for each type and studio."""
    return library.statement("flows/due").rows(
        conn, now=now, types=list(library.triggers), skipped=list(skipped), limit=limit
    )


def advance_due_runs(
    transaction: OpenTransaction,
    library: Library,
    now: datetime | None,
    stopped: Callable[[], bool],
) -> tuple[Tally, list[str]]:
    """Until none is due. Also returns the studios that another writer held, whose runs stay due."""
    tally = Tally()
    busy: list[str] = []
    while not stopped():
        with transaction() as conn:
            due = due_runs(conn, library, now, RUNS_PER_BATCH, busy)
        if not due:
            break
        for type, rows in groupby(due, lambda row: row.type):
            ids = {row.studio_id: row.ids for row in islice(rows, STUDIOS_PER_BATCH)}
            trigger = library.triggers[type]
            with transaction() as conn:
                taken = take_studios(conn, library, list(ids)) if trigger.swept else list(ids)
                busy += ids.keys() - set(taken)
                tally.add(
                    _advance(conn, library, trigger, {studio: ids[studio] for studio in taken}, now)
                )
    return tally, busy


def as_list(ids: dict[str, list[int]], studios: Sequence[str]) -> str:
    return json.dumps([{"studio_id": studio, "id": id} for studio in studios for id in ids[studio]])


def _advance(
    conn: Connection,
    library: Library,
    trigger: Trigger,
    ids: dict[str, list[int]],
    now: datetime | None,
) -> Tally:
    conditions = Conditions.read(conn, library, now)

    def attempt(studios: Sequence[str]) -> Tally:
        surviving = library.statement("flows/cancel", trigger, scope="trainees").value(
            conn,
            **trigger.binds,
            runs=as_list(ids, studios),
            studio_ids=list(studios),
            now=conditions.now,
        )
        return advance_runs(conn, library, trigger, surviving, conditions.now)

    reads = {*library.reads(trigger), "subscriptions"}
    tallies, errors = conditions.isolating(conn, reads, list(ids), attempt)
    for studio, error in errors.items():
        log.error("%s runs of studio %r are postponed: %s", trigger.type, studio, error)
        postpone = library.statement("flows/postpone")
        postpone.run(conn, runs=as_list(ids, [studio]), now=conditions.now, error=error)
    return reduce(Tally.add, tallies, Tally())
