"""Cutting a platform into batches that each fit one short transaction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from spotter.coaching.limits import STUDIOS_PER_BATCH
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction

TRAINEES_PER_BATCH = 25_000
_WORTH_SPLITTING = 2_000


@dataclass(frozen=True)
class Job:
    """Selections to sweep one after another: several studios at once, or one studio's slices."""

    selections: list[Selection]
    trainees: int


def plan_jobs(
    tx: Transaction,
    studio_ids: list[str],
    *,
    connections: int = 1,
    batch_size: int = TRAINEES_PER_BATCH,
) -> list[Job]:
    """Jobs of even size, the largest first, so that the connections finish together."""
    sizes = _sizes(tx, studio_ids)
    huge = [studio for studio in studio_ids if sizes[studio] > batch_size]
    rest = [studio for studio in studio_ids if sizes[studio] <= batch_size]
    jobs = [Job(_slices(tx, studio, batch_size), sizes[studio]) for studio in huge]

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
            jobs.append(Job([Selection(batch)], load))
            batch, load = [], 0
    return sorted(jobs, key=lambda job: -job.trainees)


def _sizes(tx: Transaction, studio_ids: list[str]) -> dict[str, int]:
    def count(some: Sequence[str]) -> dict[str, int]:
        return dict(tx.query("coaching/sweep/sweep#studio_sizes").rows(studio_ids=list(some)))

    # A studio that cannot be counted fails again in its batch, where the error is recorded.
    sizes = dict.fromkeys(studio_ids, 0)
    for counted in tx.isolating(studio_ids, count)[0]:
        sizes.update(counted)
    return sizes


def _slices(tx: Transaction, studio_id: str, size: int) -> list[Selection]:
    rows = tx.query("coaching/sweep/sweep#slice_bounds").rows(studio_id=studio_id, size=size)
    bounds = [row.id for row in rows]
    return [
        Selection.slice(studio_id, first, until)
        for first, until in zip(["", *bounds], [*bounds, None], strict=True)
    ]
