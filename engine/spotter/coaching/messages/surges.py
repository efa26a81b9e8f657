"""Holding back a type's messages when most of a studio gets one at once."""

import json
import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.messages.verdicts import Draft
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction

log = logging.getLogger("spotter.messages")


@dataclass
class InParts:
    """For work on a studio that spans transactions, whose first messages may begin a surge.

    They wait for its last part. If that never comes, they go after a few minutes.
    """

    _kept: set[tuple[str, str]] = field(default_factory=set)
    """The studios and types that have such messages."""

    def after_part(
        self,
        tx: Transaction,
        written: Sequence[Draft],
        studios: Collection[str],
        unfinished: Callable[[list[str]], Collection[str]],
    ) -> None:
        """`unfinished` is asked which of the part's studios have more to come, if that matters."""
        catalogue = tx.library.catalogue
        new = [d for d in written if d["status"] == "pending" and catalogue[d["type"]].swept]
        asked = {each["studio_id"] for each in new} | {id for id, _ in self._kept if id in studios}
        more = set(unfinished(sorted(asked)) if asked else ())
        self.keep_back(tx, [each for each in new if each["studio_id"] in more])
        self.let_go(tx, asked - more)

    def keep_back(self, tx: Transaction, written: Sequence[Draft]) -> None:
        if pending := [each for each in written if each["status"] == "pending"]:
            tx.query("coaching/messages/surges#keep_back").run(
                studio_ids=[each["studio_id"] for each in pending],
                places=[each["place"] for each in pending],
            )
            self._kept.update({(each["studio_id"], each["type"]) for each in pending})

    def let_go(self, tx: Transaction, studios: Collection[str]) -> None:
        if done := [each for each in self._kept if each[0] in studios]:
            studio_ids, types = map(list, zip(*done, strict=True))
            tx.query("coaching/messages/surges#let_go").run(studio_ids=studio_ids, types=types)
            self._kept.difference_update(done)


def hold_surges(tx: Transaction, trigger: TriggerType, written: Sequence[Draft]) -> None:
    """In the transaction that wrote them, so that no worker can send one of these first."""
    if trigger.swept and written and (studios := surging(tx, trigger, written, stored=True)):
        held = tx.query("coaching/messages/surges#hold", trigger, Selection(studios)).rows()
        if held:
            log.warning(
                "%s messages of %s are held in studio %s%s for at least six hours, since this "
                "looks like a surge. To send them now, run `spotter messages release`",
                f"{sum(row.messages for row in held):,}",
                trigger.type,
                held[0].studio_id,
                f" and {len(held) - 1:,} more" if held[1:] else "",
            )


def surging(
    tx: Transaction,
    trigger: TriggerType,
    drafts: Sequence[Draft],
    *,
    stored: bool = False,
    unsaved: Mapping[str, Any] | None = None,
) -> list[str]:
    """Those of the drafts' studios that have a surge, with them."""
    studios = Selection(sorted({draft["studio_id"] for draft in drafts}))
    names = ("studio_id", "client_id", "note", "status")
    unwritten = [] if stored else [{name: draft[name] for name in names} for draft in drafts]
    query = tx.query("coaching/messages/surges#surging", trigger, studios, injected=bool(unsaved))
    rows = query.rows(**{**(unsaved or {}), **studios.binds}, unwritten=json.dumps(unwritten))
    return [row.studio_id for row in rows]
