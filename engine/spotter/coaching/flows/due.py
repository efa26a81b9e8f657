"""Finding the runs whose waits have ended, and moving them on in sets."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import groupby, islice
from typing import Any

from spotter.coaching.flows.walking import advance_runs
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.selection import Selection
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Database, Transaction
from spotter.db.connection import Connection
from spotter.db.templates import sql

log = logging.getLogger("spotter.flows")

RUNS_PER_BATCH = 2000


def list_runs(conn: Connection, **filters: Any) -> list[dict[str, Any]]:
    unset = dict.fromkeys(("studio_id", "client_id", "type", "status", "limit"))
    return [row._asdict() for row in sql("coaching/flows/flows#list").rows(conn, **unset | filters)]


def due_runs(db: Database, limit: int, skipped: Sequence[str] = ()) -> list[Any]:
    """The ids of due runs, in a row for each type and studio."""
    with db.reading() as tx:
        due = tx.query("coaching/flows/flows#due")
        return due.rows(types=list(tx.library.triggers), skipped=list(skipped), limit=limit)


def advance_due_runs(db: Database, stopped: Callable[[], bool]) -> tuple[Tally, list[str]]:
    """Until none is due. Also returns the studios that another writer held, whose runs stay due."""
    tally = Tally()
    busy: list[str] = []
    while not stopped() and (due := due_runs(db, RUNS_PER_BATCH, busy)):
        for type, rows in groupby(due, lambda row: row.type):
            ids = {row.studio_id: row.ids for row in islice(rows, STUDIOS_PER_BATCH)}
            with db.writing() as tx:
                trigger = tx.library.triggers[type]
                if trigger.swept:
                    tx.take_studios(list(ids))
                    busy += ids.keys() - set(tx.studios)
                    ids = {studio: ids[studio] for studio in tx.studios}
                tally.add(_advance(tx, trigger, ids))
    return tally, busy


def as_list(ids: dict[str, list[int]], studios: Sequence[str]) -> str:
    return json.dumps([{"studio_id": studio, "id": id} for studio in studios for id in ids[studio]])


def _advance(tx: Transaction, trigger: TriggerType, ids: dict[str, list[int]]) -> Tally:
    def attempt(studios: Sequence[str]) -> Tally:
        cancel = tx.query("coaching/flows/cancel", trigger, Selection(studios))
        return advance_runs(tx, trigger, cancel.value(runs=as_list(ids, studios)))

    tallies, errors = tx.isolating(
        list(ids), attempt, {*tx.library.reads(trigger), "subscriptions"}
    )
    for studio, error in errors.items():
        log.error("%s runs of studio %r are postponed: %s", trigger.type, studio, error)
        tx.query("coaching/flows/flows#postpone").run(runs=as_list(ids, [studio]), error=error)
    return reduce(Tally.add, tallies, Tally())
