"""The screen: one statement that only reads, and names those whom a sweep must look at."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spotter.coaching.library.catalogue import TriggerType, as_parameter
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.query import Query
from spotter.coaching.selection import Selection
from spotter.coaching.studios import EnabledType, enabled_types
from spotter.coaching.sweep.steps import Suspects, Work, as_work
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import describe
from spotter.db.faults import is_passing

log = logging.getLogger("spotter.coaching")


@dataclass
class Screening:
    suspects: Suspects = field(default_factory=lambda: defaultdict(dict))
    unscreened: Work = field(default_factory=dict)
    """What it cannot vouch for. The confirm does that in full, and reports what is wrong."""
    trouble: Exception | None = None
    times: Tallies = field(default_factory=Tallies)

    def work(self, selection: Selection) -> Work:
        one = selection.kind == "trainee"
        found = dict.fromkeys(self.suspects, selection) if one else as_work(self.suspects)
        return found | self.unscreened

    def whom(self, selection: Selection) -> Selection:
        """Everyone whom any step must look at."""
        if self.unscreened or selection.kind == "trainee":
            return selection
        everyone: defaultdict[str, set[str]] = defaultdict(set)
        for studio, client_ids in (
            each for part in self.suspects.values() for each in part.items()
        ):
            everyone[studio].update(client_ids)
        return Selection.trainees(everyone)


def screen(
    tx: Transaction,
    selection: Selection,
    steps: Sequence[str],
    types: list[str],
    enabled: list[EnabledType] | None = None,
) -> Screening:
    """`types` are those whose items the shared steps cover. It locks no studio."""
    started = time.perf_counter()

    def attempt(_: Sequence[str]) -> Screening:
        swept = [trigger for trigger in tx.library.swept if trigger.type in steps]
        on = enabled_types(tx, swept, selection.studio_ids) if enabled is None else enabled
        return _screen(tx, selection, steps, types, on)

    done, errors = tx.isolating([""], attempt, reads=OWNER_SOURCES, step="screen")
    for error in errors.values():
        if not is_passing(error):
            log.info("the screen failed, so each rule judges everyone: %s", describe(error))
        done.append(Screening(unscreened=dict.fromkeys(steps, selection), trouble=error))
    (result,) = done
    result.times.steps[None].seconds = time.perf_counter() - started - result.times.total.seconds
    return result


def screening(
    tx: Transaction,
    selection: Selection,
    triggers: Sequence[TriggerType],
    types: list[str],
    all_on: bool = False,
) -> Query:
    query = tx.query(
        "coaching/sweep/screen", None, selection, triggers=tuple(triggers), all_on=all_on
    )
    query.values |= {
        "catalogue": as_parameter(triggers),
        "repeating_types": [trigger.type for trigger in triggers if trigger.repeats],
        "types": types,
    }
    return query


def _screen(
    tx: Transaction,
    selection: Selection,
    steps: Sequence[str],
    types: list[str],
    enabled: list[EnabledType],
) -> Screening:
    result, triggers = Screening(), []
    on = {each.type: each.studio_ids for each in enabled}
    wanted = [trigger for trigger in tx.library.swept if trigger.type in on]
    result.trouble = tx.objection(wanted)  # Takes all the locks at once.
    for trigger in wanted:
        if selection.kind != "studios" and tx.library.compares_trainees(trigger):
            if not selection.details.get("from_client_id"):  # A studio's first slice does for all.
                result.unscreened[trigger.type] = selection.only(on[trigger.type])
        elif tx.objection([trigger]):
            result.unscreened[trigger.type] = selection.only(on[trigger.type])
        else:
            triggers.append(trigger)
    for studio_id, suspects, ticks in screening(tx, selection, triggers, types).run():
        for step in (suspects or {}).keys() & steps:
            result.suspects[step][studio_id] = suspects[step]
        for trigger, (start, end) in zip(triggers, pairwise(ticks), strict=False):
            result.times.steps[trigger.type].seconds += end - start
    return result
