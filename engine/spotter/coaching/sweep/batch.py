"""Sweeping one selection, inside a transaction that already holds its studios."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType, enabled_types
from spotter.coaching.sweep.apply import apply_trigger, sync_owners, tend
from spotter.coaching.sweep.forecast import forecast
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import Transaction
from spotter.db.connection import describe

log = logging.getLogger("spotter.coaching")


@dataclass
class Batch:
    tx: Transaction
    selection: Selection
    types: list[str]
    dry_run: bool = False
    muted: bool = False
    _tallies: Tallies = field(default_factory=Tallies)
    _staged: bool = False
    _closing: set[int] = field(default_factory=set)
    """In a dry run, the items that an earlier step would have closed."""

    def sweep(self, enabled: list[EnabledType] | None = None) -> Tallies:
        tx, started = self.tx, time.perf_counter()
        enabled = self._enabled_types() if enabled is None else enabled
        triggers = {each.type: tx.library.catalogue[each.type] for each in enabled}
        tx.objection([*OWNER_SOURCES, *triggers.values()])  # Takes all the locks at once.
        if self.selection.wide and not tx.objection(OWNER_SOURCES):
            self._staged = self._stage([e for e in enabled if not tx.objection([triggers[e.type]])])
        self._tallies.steps[None].seconds += time.perf_counter() - started

        studios = self.selection.studio_ids
        synced = self._step(None, studios, self._sync_owners)
        for each in enabled:
            self._step(triggers[each.type], each.studio_ids, partial(self._trigger, each))
        self._step(None, synced, self._tend)
        # Last, so that an item which has lapsed closes without waking. It reads no source.
        self._tallies.record(None, *tx.isolating(studios, self._wake))
        return self._tallies

    def _enabled_types(self) -> list[EnabledType]:
        swept = [trigger for trigger in self.tx.library.swept if trigger.type in self.types]
        found, errors = self.tx.isolating(
            self.selection.studio_ids, partial(enabled_types, self.tx, swept)
        )
        for trigger in swept if errors else ():
            self._tallies.record(trigger.type, (), errors)
        return [each for part in found for each in part]

    def _stage(self, enabled: list[EnabledType]) -> bool:
        """False for a broken source, or with no right to temporary tables. Each trigger must
        then read the sources for itself."""
        _, errors = self.tx.isolating(
            [""], lambda _: staging(self.tx, self.selection, enabled).run()
        )
        for error in errors.values():
            log.info("each trigger reads the trainees for itself: %s", describe(error))
        return not errors

    def _step(
        self,
        trigger: TriggerType | None,
        studio_ids: Sequence[str],
        work: Callable[[Selection, bool], Tally],
    ) -> list[str]:
        """Returns the studios for which it worked."""

        def attempt(some: Sequence[str]) -> Tally:
            # The staged rows include the studio at fault, so a search for it reads the sources.
            return work(self.selection.only(some), self._staged and len(some) == len(studio_ids))

        type, started = trigger.type if trigger else None, time.perf_counter()
        tallies, errors = self.tx.isolating(studio_ids, attempt, trigger, OWNER_SOURCES)
        self._tallies.record(type, tallies, errors)
        self._tallies.steps[type].seconds += time.perf_counter() - started
        return [studio for studio in studio_ids if studio not in errors]

    def _sync_owners(self, selection: Selection, staged: bool) -> Tally:
        moved = sync_owners(self.tx, selection, self.types, staged=staged, dry_run=self.dry_run)
        return Tally(reassigned=moved)

    def _tend(self, selection: Selection, staged: bool) -> Tally:
        closed = tend(self.tx, selection, self.types, staged=staged, dry_run=self.dry_run)
        closed -= self._closing
        self._closing |= closed
        return Tally(closed=len(closed))

    def _wake(self, studios: Sequence[str]) -> Tally:
        some = self.selection.only(studios)
        wake = self.tx.query("coaching/sweep/sweep#wake_items", None, some, dry_run=self.dry_run)
        return Tally(woken=len(set(wake.value(types=self.types)) - self._closing))

    def _trigger(self, enabled: EnabledType, selection: Selection, staged: bool) -> Tally:
        if not self.dry_run:
            return apply_trigger(self.tx, enabled, selection, staged=staged, muted=self.muted)
        trigger = self.tx.library.catalogue[enabled.type]
        planned = forecast(self.tx, trigger, selection, staged=staged)
        self._closing |= planned.closed_ids
        return replace(planned.tally, messages=0) if self.muted else planned.tally


def staging(tx: Transaction, selection: Selection, enabled: list[EnabledType]) -> Query:
    """Reads the trainees once, into a table that lasts as long as the transaction."""
    studios = {tx.library.catalogue[each.type]: each.studio_ids for each in enabled}
    facts = tx.library.facts_of(*studios)
    query = tx.query("coaching/sweep/sweep#stage_trainees", None, selection, facts=facts)
    for fact in facts.per_trainee:
        users = [trigger for trigger in studios if fact in tx.library.facts_of(trigger).per_trainee]
        query.values[f"studios_using_{fact}"] = list({id for user in users for id in studios[user]})
        query.values[f"anyone_for_{fact}"] = any(user.trainees == "any" for user in users)
    return query
