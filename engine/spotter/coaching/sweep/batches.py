"""Cutting a platform into batches that each fit one short transaction."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import psycopg

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction

TRAINEES_PER_BATCH = 25_000
_WORTH_SPLITTING = 2_000


class Batch(NamedTuple):
    selections: list[Selection]
    """Several studios at once, or one studio's slices."""
    trainees: int


def plan_batches(
    tx: Transaction,
    studio_ids: list[str],
    *,
    connections: int = 1,
    batch_size: int = TRAINEES_PER_BATCH,
) -> list[Batch]:
    """Batches of even size, the largest first, so that the connections finish together."""
    sizes, slow = _sizes(tx, studio_ids)
    huge = [studio for studio, size in sizes.items() if size > batch_size]
    rest = [studio for studio, size in sizes.items() if size <= batch_size]
    batches = [Batch(_slices(tx, studio, batch_size), sizes[studio]) for studio in huge]

    total = sum(sizes[studio] for studio in rest)
    count = max(math.ceil(total / batch_size), 1)
    if total > _WORTH_SPLITTING:
        count = math.ceil(count / connections) * connections
    batch: list[str] = []
    load = 0
    for studio in rest:
        batch.append(studio)
        load += sizes[studio]
        if load > total / count or len(batch) == STUDIOS_PER_BATCH or studio == rest[-1]:
            batches.append(Batch([Selection(batch)], load))
            batch, load = [], 0
    last = [Batch([Selection([id])], 0) for id in slow]
    return sorted(batches, key=lambda each: -each.trainees) + last


def _sizes(tx: Transaction, studio_ids: list[str]) -> tuple[dict[str, int], list[str]]:
    """Also returns the studios that are too slow to count, which are swept last and alone."""

    def count(some: Sequence[str]) -> dict[str, int]:
        return dict(tx.query("coaching/sweep/planning#studio_sizes").rows(studio_ids=list(some)))

    parts, errors = tx.isolating(studio_ids, count)
    slow = [id for id, error in errors.items() if isinstance(error, psycopg.errors.QueryCanceled)]
    # One that fails for another reason fails again in its batch, where the error is recorded.
    sizes = {id: 0 for id in studio_ids if id not in slow}
    for counted in parts:
        sizes.update(counted)
    return sizes, slow


def _slices(tx: Transaction, studio_id: str, size: int) -> list[Selection]:
    rows = tx.query("coaching/sweep/planning#slice_bounds").rows(studio_id=studio_id, size=size)
    bounds = [row.id for row in rows]
    return [
        Selection.slice(studio_id, first, until)
        for first, until in zip(["", *bounds], [*bounds, None], strict=True)
    ]
