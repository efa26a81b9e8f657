"""The confirm: planning and applying on fresh data, in a transaction that holds the studios."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType, enabled_types
from spotter.coaching.sweep.apply import apply_trigger, sync_owners, tend
from spotter.coaching.sweep.forecast import forecast
from spotter.coaching.sweep.screen import screen
from spotter.coaching.sweep.steps import (
    OWNERS,
    SNOOZES,
    STANDING,
    Work,
    only_in,
    steps_for,
    studios_in,
)
from spotter.coaching.tally import Tallies, Tally
from spotter.coaching.transaction import StudioBusy, Transaction


def sweep_held(
    tx: Transaction,
    selection: Selection,
    types: list[str],
    enabled: list[EnabledType] | None = None,
) -> Tallies:
    """Screens and confirms under the studios' locks, so no sweep can undo it with older data."""
    assert set(selection.studio_ids) <= set(tx.studios)
    screened = screen(tx, selection, steps_for(tx.library, types), types, enabled)
    if not (work := screened.work(selection)):
        return Tallies()
    # The confirm would pass over an item that a coach is changing, and the caller must come back.
    take = tx.query("coaching/sweep/steps#take_items", None, screened.whom(selection))
    busy = {studio: StudioBusy(studio) for (studio,) in take.run(types=types)}
    tallies = Confirm(tx, work, types).run(enabled)
    tallies.record(None, (), busy)
    return tallies


@dataclass
class Confirm:
    tx: Transaction
    work: Work
    types: list[str]
    """Those whose items the shared steps cover."""
    dry_run: bool = False
    muted: bool = False
    _tallies: Tallies = field(default_factory=Tallies)
    _closing: set[int] = field(default_factory=set)
    """In a dry run, the items that an earlier step would have closed."""

    def run(self, enabled: list[EnabledType] | None = None) -> Tallies:
        """The new messages are left as drafts, for a caller that wants to `count_fates`."""
        if not self.work:
            return self._tallies
        tx, work = self.tx, self.work
        triggers = [trigger for trigger in tx.library.swept if trigger.type in work]
        on = {e.type: e for e in (self._enabled_types(triggers) if enabled is None else enabled)}
        triggers = [trigger for trigger in triggers if trigger.type in on]
        tx.objection([*OWNER_SOURCES, *triggers])  # Takes all the locks at once.

        failed = self._step(None, work.get(OWNERS), self._sync_owners)
        for trigger in triggers:
            each = on[trigger.type]
            selection = only_in(work, each.studio_ids).get(each.type)
            self._step(trigger, selection, partial(self._trigger, each))
        others = only_in(work, set(studios_in(work)) - failed)
        self._step(None, others.get(STANDING), self._tend)
        # Last, so that an item which has lapsed closes without waking. It reads no source.
        self._step(None, work.get(SNOOZES), self._wake, reads=frozenset())
        return self._tallies

    def _enabled_types(self, triggers: list[TriggerType]) -> list[EnabledType]:
        studios = studios_in({trigger.type: self.work[trigger.type] for trigger in triggers})
        found, errors = self.tx.isolating(studios, partial(enabled_types, self.tx, triggers))
        for trigger in triggers if errors else ():
            self._tallies.record(trigger.type, (), errors)
        merged: dict[str, EnabledType] = {}
        for each in (each for part in found for each in part):
            before = merged.get(each.type)
            merged[each.type] = (
                EnabledType(each.type, [*before.studio_ids, *each.studio_ids]) if before else each
            )
        return list(merged.values())

    def _step(
        self,
        trigger: TriggerType | None,
        selection: Selection | None,
        do: Callable[[Selection], Tally],
        reads: frozenset[str] = OWNER_SOURCES,
    ) -> set[str]:
        """Returns the studios for which it failed."""
        if selection is None:
            return set()

        def attempt(some: Sequence[str]) -> Tally:
            return do(selection.only(some))

        type, started = trigger.type if trigger else None, time.perf_counter()
        tallies, errors = self.tx.isolating(selection.studio_ids, attempt, trigger, reads)
        self._tallies.record(type, tallies, errors)
        self._tallies.steps[type].seconds += time.perf_counter() - started
        return set(errors)

    def _sync_owners(self, selection: Selection) -> Tally:
        return Tally(reassigned=sync_owners(self.tx, selection, self.types, dry_run=self.dry_run))

    def _tend(self, selection: Selection) -> Tally:
        closed = tend(self.tx, selection, self.types, dry_run=self.dry_run) - self._closing
        self._closing |= closed
        return Tally(closed=len(closed))

    def _wake(self, selection: Selection) -> Tally:
        wake = self.tx.query(
            "coaching/sweep/steps#wake_items", None, selection, dry_run=self.dry_run
        )
        return Tally(woken=len(set(wake.value(types=self.types)) - self._closing))

    def _trigger(self, enabled: EnabledType, selection: Selection) -> Tally:
        if not self.dry_run:
            return apply_trigger(self.tx, enabled, selection, muted=self.muted)
        trigger = self.tx.library.catalogue[enabled.type]
        planned = forecast(self.tx, trigger, selection, muted=self.muted)
        self._closing |= planned.closed_ids
        return planned.tally
