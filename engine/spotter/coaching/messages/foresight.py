"""What would become of new messages if delivery were immediate, by delivery's own last check."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from spotter.coaching.messages.surges import surging
from spotter.coaching.messages.verdicts import Asked, Draft, Judge, Unsaved, Verdict
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import describe

log = logging.getLogger("spotter.messages")

Trainee = tuple[str, str]

# A draft that is not written yet comes after every message that is.
_FIRST_FREE_PLACE = 2**62


class Foreseen(NamedTuple):
    drafts: list[Verdict]
    stored: list[Verdict]
    """Of the pending messages that the drafts must share their trainees with."""


def count_fates(tx: Transaction, tallies: Tallies) -> Tallies:
    """Turns the steps' drafts into counts. The caps span all types, so it comes after the last."""
    if drafts := [draft for step in tallies.steps.values() for draft in step.drafts]:
        for verdict in foresee(tx, drafts).drafts:
            tallies.steps[verdict.trigger_type].fates.counts[verdict.outcome] += 1
        for step in tallies.steps.values():
            step.drafts = []
            step.messages = step.fates.to_be_sent
    return tallies


def foresee(
    tx: Transaction,
    drafts: Sequence[Draft],
    unsaved: Unsaved | None = None,
    *,
    only: Trainee | None = None,
) -> Foreseen:
    """With `only`, the verdicts are that trainee's alone, and cover all their pending messages."""
    unsaved, triggers = unsaved or Unsaved(), tx.library.triggers
    judge = Judge(tx, unsaved, _surges(tx, drafts, unsaved))
    rank = {type: n for n, type in enumerate(triggers)}  # A sweep writes in this order.
    drafts = sorted(
        (d for d in drafts if only in (None, _trainee(d))), key=lambda d: rank[d["type"]]
    )
    new = {
        (draft["studio_id"], place): Asked(draft["studio_id"], place, draft["type"], draft)
        for n, draft in enumerate(drafts, _FIRST_FREE_PLACE)
        for place in [draft.setdefault("place", n)]
    }
    pending = [each for each in new.values() if each.draft and each.draft["status"] == "pending"]
    if only:
        rivals = _pending(tx, [only], triggers, only_due=False)
    else:
        swept = [type for type, trigger in triggers.items() if trigger.swept]
        trainees = {_trainee(each.draft) for each in pending if each.draft and each.type in swept}
        rivals = _pending(tx, trainees, swept, only_due=True)
    verdicts = judge.verdicts([*(each for each in rivals if each[:2] not in new), *pending])
    for cause in {describe(error) for own in judge.errors.values() for error in own.values()}:
        log.warning("some messages could not be checked: %s", cause)
    return Foreseen(
        [*(v for v in verdicts if (v.studio_id, v.place) in new), *_unchecked(drafts, judge)],
        [v for v in verdicts if (v.studio_id, v.place) not in new],
    )


def _trainee(draft: Draft) -> Trainee:
    return draft["studio_id"], draft["client_id"]


def _surges(tx: Transaction, drafts: Sequence[Draft], unsaved: Unsaved) -> dict[str, list[str]]:
    groups = defaultdict(list)
    found: dict[str, list[str]] = defaultdict(list)
    for draft in drafts:
        groups[draft["type"], (draft["studio_id"], draft["type"]) in unsaved.keys].append(draft)
    for (type, injected), group in groups.items():
        if (trigger := tx.library.triggers[type]).swept:
            found[type] += surging(tx, trigger, group, unsaved=unsaved.binds if injected else None)
    return found


def _pending(
    tx: Transaction, trainees: Collection[Trainee], types: Iterable[str], *, only_due: bool
) -> list[Asked]:
    if not trainees:
        return []
    studio_ids, client_ids = map(list, zip(*trainees, strict=True))
    rows = tx.query("coaching/messages/verdicts#pending").rows(
        studio_ids=studio_ids, client_ids=client_ids, types=list(types), only_due=only_due
    )
    return [Asked(*row) for row in rows]


def _unchecked(drafts: Sequence[Draft], judge: Judge) -> Iterator[Verdict]:
    """Those that were dropped as they were written, and those whose check failed and must wait."""
    for draft in drafts:
        if draft["status"] == "dropped":
            fate = "dropped", draft["note"]
        elif draft["studio_id"] in judge.errors[draft["type"]]:
            fate = "held", "its last check fails"
        else:
            continue
        described = {name: draft[name] for name in ("client_id", "entity", "block", "body")}
        yield Verdict(draft["studio_id"], draft["place"], draft["type"], *fate, **described)
