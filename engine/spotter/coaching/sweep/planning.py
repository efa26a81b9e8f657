"""The start of a sweep: taking stock of the sources, and finding whom it covers."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from spotter.arguments import texts_or_all
from spotter.coaching.selection import Selection
from spotter.coaching.studios import live_studios
from spotter.coaching.sweep.batches import Batch, plan_batches
from spotter.coaching.sweep.options import SweepOptions
from spotter.coaching.transaction import Transaction
from spotter.db.connection import Connection, describe
from spotter.db.templates import sql
from spotter.errors import NotFound, SpotterError

log = logging.getLogger("spotter.coaching")


class Coverage(NamedTuple):
    studios: int
    batches: list[Batch]

    @property
    def sliced_studios(self) -> set[str]:
        return {each.selections[0].studio_ids[0] for each in self.batches if each.selections[1:]}


def refuse_made_up_time(conn: Connection, remedy: str) -> None:
    if sql("coaching/sweep/log#scheduler_seen").value(conn):
        raise SpotterError(
            "`spotter run` has swept this database, so a made-up time would change real items "
            f"and messages: add {remedy}"
        )


def take_stock(tx: Transaction, options: SweepOptions) -> None:
    """Notes which sources are large, and which time zones the server knows."""

    def count(sources: Sequence[str]) -> None:
        tx.query("coaching/sweep/planning#count_sources", names=tuple(sources)).run(
            force=options.force and options.whole
        )

    tx.objection(tx.library.sources)
    for name in tx.library.sources:
        for error in tx.isolating([name], count)[1].values():
            log.info("source %s was not counted: %s", name, describe(error))
    tx.query("coaching/studios#learn_zones").run()


def coverage(tx: Transaction, options: SweepOptions) -> Coverage:
    studios = live_studios(tx, options.studio_ids)
    gone = _gone_studios(tx, texts_or_all(options.studio_ids), studios)
    if options.client_id is None:
        size = {"connections": options.connections, "batch_size": options.batch_size}
        ending = [batch._replace(trainees=0) for batch in plan_batches(tx, gone)]
        return Coverage(len(studios), plan_batches(tx, studios, **size) + ending)
    query = tx.query("coaching/sweep/planning#studios_of_trainee")
    if not (rows := query.rows(studio_ids=studios + gone, client_id=options.client_id)):
        where = "that studio" if options.studio_ids else "any studio"
        raise NotFound(f"there is no trainee {options.client_id!r} in {where}")
    selections = (Selection.trainee(row.studio_id, options.client_id) for row in rows)
    return Coverage(len(rows), [Batch([selection], 1) for selection in selections])


def _gone_studios(tx: Transaction, named: list[str] | None, live: list[str]) -> list[str]:
    """Those that are deleted or missing, and still have something to end."""
    if named:
        return sorted(set(named).difference(live))
    holding = tx.query("coaching/sweep/planning#studios_with_live_work").rows()
    return sorted({row.studio_id for row in holding}.difference(live))
