"""Asking the last check about messages, stored or not. Nothing here writes."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from spotter.coaching.fates import Fate
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.narrowing import Errors
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction

Draft = dict[str, Any]
"""A row of the outbox that has just been written, or that a sweep would write."""


class Asked(NamedTuple):
    studio_id: str
    place: int
    type: str
    draft: Draft | None = None


@dataclass(frozen=True)
class Unsaved:
    """Automations to go by in place of the stored ones."""

    keys: Collection[tuple[str, str]] = ()
    """Their studios and types."""
    binds: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Verdict:
    """A row of `last_check.sql`."""

    studio_id: str
    place: int
    trigger_type: str
    fate: str
    reason: str | None = None
    until: str | None = None
    client_id: str = ""
    entity: str = ""
    block: int = 0
    body: str = ""
    id: str = ""
    attempts: int = 0
    begun: bool = False
    follows: bool = False
    zone: str | None = None
    changes: dict[str, Any] | None = None

    @property
    def outcome(self) -> Fate:
        return Fate(self.fate, self.reason, self.until)


@dataclass
class Judge:
    tx: Transaction
    unsaved: Unsaved = field(default_factory=Unsaved)
    surging: Mapping[str, list[str]] = field(default_factory=dict)
    """By type, the studios whose surge the outbox does not show yet."""
    errors: defaultdict[str, Errors] = field(default_factory=lambda: defaultdict(dict))
    """By type, the studios whose messages got no verdict."""

    def verdicts(self, messages: Iterable[Asked]) -> list[Verdict]:
        groups: dict[tuple[str, bool], dict[str, list[Asked]]] = {}
        for each in messages:
            group = groups.setdefault(
                (each.type, (each.studio_id, each.type) in self.unsaved.keys), {}
            )
            group.setdefault(each.studio_id, []).append(each)
        verdicts = [each for key, group in groups.items() for each in self._of_type(*key, group)]
        self._apply_caps(verdicts)
        return [each for each in verdicts if each.studio_id not in self.errors[each.trigger_type]]

    def _of_type(self, type: str, injected: bool, asked: dict[str, list[Asked]]) -> list[Verdict]:
        if (trigger := self.tx.library.triggers.get(type)) is None:
            gone = "its type is gone, or reads a source that is absent"
            return [Verdict(*each[:3], "dropped", gone) for own in asked.values() for each in own]
        # An event's message is not matched again, so its matcher's sources do not matter.
        found, errors = self.tx.isolating(
            list(asked),
            partial(self._check, trigger, injected, asked),
            trigger if trigger.swept else None,
            [*OWNER_SOURCES, *trigger.subject[:1]],
        )
        self.errors[type] |= errors
        return [Verdict(*row) for rows in found for row in rows]

    def _check(
        self,
        trigger: TriggerType,
        injected: bool,
        asked: dict[str, list[Asked]],
        studios: Sequence[str],
    ) -> list[Any]:
        some, selection = [each for studio in studios for each in asked[studio]], Selection(studios)
        keys = [{"studio_id": m.studio_id, "place": m.place} for m in some if not m.draft]
        check = self.tx.query("coaching/messages/last_check", trigger, selection, injected=injected)
        return check.rows(
            **{**self.unsaved.binds, **selection.binds},
            keys=json.dumps(keys),
            drafts=json.dumps([each.draft for each in some if each.draft]),
            surging=self.surging.get(trigger.type, []),
        )

    def _apply_caps(self, verdicts: list[Verdict]) -> None:
        swept = {type: each for type, each in self.tx.library.catalogue.items() if each.swept}
        passed: defaultdict[str, dict[int, Verdict]] = defaultdict(dict)
        for each in verdicts:
            if each.fate == "send" and each.trigger_type in swept:
                passed[each.studio_id][each.place] = each

        def attempt(studios: Sequence[str]) -> list[Any]:
            messages = [
                {name: getattr(each, name) for name in _FOR_CAPS}
                | {"type": each.trigger_type, "priority": swept[each.trigger_type].priority}
                for studio in studios
                for each in passed[studio].values()
            ]
            return self.tx.query("coaching/messages/caps").rows(
                messages=json.dumps(messages),
                swept_types=list(swept),
                capped_types=[type for type, each in swept.items() if each.capped],
            )

        found, errors = self.tx.isolating(list(passed), attempt)
        for studio, place, reason in (row for rows in found for row in rows):
            passed[studio][place].fate, passed[studio][place].reason = "dropped", reason
        for studio, error in errors.items():
            for each in passed[studio].values():
                self.errors[each.trigger_type][studio] = error


_FOR_CAPS = ("studio_id", "client_id", "place", "body", "zone", "follows", "begun")
