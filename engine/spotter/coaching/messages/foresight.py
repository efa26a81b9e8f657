"""What would become of new messages if delivery were immediate, by delivery's own last check."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from spotter.coaching.messages.surges import surging
from spotter.coaching.messages.verdicts import Asked, Draft, Judge, Unsaved, Verdict
from spotter.coaching.tally import Tallies
from spotter.coaching.transaction import Transaction
from spotter.db.connection import describe

log = logging.getLogger("spotter.messages")

Trainee = tuple[str, str]

# A draft that is not written yet comes after every message that is.
_FIRST_FREE_PLACE = 2**62
_TRAINEES_AT_ONCE = 20_000


class Foreseen(NamedTuple):
    drafts: list[Verdict]
    stored: list[Verdict]
    """Of the pending messages that the drafts must share their trainees with."""


def count_fates(tx: Transaction, tallies: Tallies, but: Collection[str] = ()) -> Tallies:
    """Turns the steps' drafts into counts, but for some studios'. The caps span all types, so it
    comes after the last."""
    if drafts := tallies.take_drafts(but):
        for verdict in foresee(tx, drafts).drafts:
            tallies.steps[verdict.trigger_type].fates.counts[verdict.outcome] += 1
        for step in tallies.steps.values():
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
    judge = Judge(tx, unsaved or Unsaved())
    judge.surging = _surges(judge, drafts)
    rank = {type: n for n, type in enumerate(tx.library.triggers)}  # A sweep writes in this order.
    by_trainee: dict[Trainee, list[Draft]] = {only: []} if only else {}
    for place, draft in enumerate(sorted(drafts, key=lambda d: rank[d["type"]]), _FIRST_FREE_PLACE):
        if only in (None, _trainee(draft)):
            draft.setdefault("place", place)
            by_trainee.setdefault(_trainee(draft), []).append(draft)
    found, trainees = Foreseen([], []), list(by_trainee)
    for start in range(0, len(trainees), _TRAINEES_AT_ONCE):
        some = [
            draft for id in trainees[start : start + _TRAINEES_AT_ONCE] for draft in by_trainee[id]
        ]
        new = {(draft["studio_id"], draft["place"]) for draft in some}
        pending = [draft for draft in some if draft["status"] == "pending"]
        asked = [each for each in _stored(judge, pending, only) if each[:2] not in new]
        asked += [
            Asked(draft["studio_id"], draft["place"], draft["type"], draft) for draft in pending
        ]
        for verdict in judge.verdicts(asked):
            (found.drafts if (verdict.studio_id, verdict.place) in new else found.stored).append(
                verdict
            )
        found.drafts.extend(_unchecked(some, judge))
    for cause in {describe(error) for own in judge.errors.values() for error in own.values()}:
        log.warning("some messages could not be checked: %s", cause)
    return found


def _trainee(draft: Draft) -> Trainee:
    return draft["studio_id"], draft["client_id"]


def _surges(judge: Judge, drafts: Sequence[Draft]) -> dict[str, list[str]]:
    def attempt(type: str, injected: bool, studios: Sequence[str]) -> list[str]:
        own = [draft for studio in studios for draft in groups[type, injected][studio]]
        unsaved = judge.unsaved.binds if injected else None
        return surging(judge.tx, judge.tx.library.triggers[type], own, unsaved=unsaved)

    groups: dict[tuple[str, bool], dict[str, list[Draft]]] = defaultdict(lambda: defaultdict(list))
    for draft in drafts:
        if judge.tx.library.triggers[type := draft["type"]].swept:
            studio = draft["studio_id"]
            groups[type, (studio, type) in judge.unsaved.keys][studio].append(draft)
    found: dict[str, list[str]] = defaultdict(list)
    for (type, injected), group in groups.items():
        parts, errors = judge.tx.isolating(list(group), partial(attempt, type, injected))
        found[type] += chain(*parts)
        judge.errors[type] |= errors
    return found


def _stored(judge: Judge, pending: Sequence[Draft], only: Trainee | None) -> list[Asked]:
    """All that one trainee is waiting for, or else what is due and shares a cap with a draft."""
    tx, triggers = judge.tx, judge.tx.library.triggers
    types = [type for type, trigger in triggers.items() if only or trigger.swept]
    trainees = {only} if only else {_trainee(each) for each in pending if each["type"] in types}

    def attempt(studios: Sequence[str]) -> list[Any]:
        wanted = set(studios)
        some = [trainee for trainee in trainees if trainee[0] in wanted]
        return tx.query("coaching/messages/verdicts#pending").rows(
            studio_ids=[studio for studio, _ in some],
            client_ids=[client for _, client in some],
            types=types,
            only_due=not only,
        )

    parts, errors = (
        tx.isolating(sorted({studio for studio, _ in trainees}), attempt) if trainees else ([], {})
    )
    for type in types if errors else ():
        judge.errors[type] |= errors
    return [Asked(*row) for row in chain(*parts)]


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
