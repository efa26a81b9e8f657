"""Holding back a type's messages when most of a studio gets one at once."""

import json
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.messages.verdicts import Draft
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction

log = logging.getLogger("spotter.messages")


def hold_surges(tx: Transaction, trigger: TriggerType, written: Sequence[Draft]) -> None:
    """In the transaction that wrote them, so that no worker can send one first."""
    if trigger.swept and written and (studios := surging(tx, trigger, written, stored=True)):
        held = tx.query("coaching/messages/surges#hold", trigger, Selection(studios)).rows()
        if held:
            log.warning(
                "%s messages of %s are held for six hours in studio %s%s, since this looks like "
                "a surge. To send them now, run `spotter messages release`",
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
    names = ("studio_id", "client_id", "note")
    unwritten = [] if stored else [{name: draft[name] for name in names} for draft in drafts]
    query = tx.query("coaching/messages/surges#surging", trigger, studios, injected=bool(unsaved))
    rows = query.rows(**{**(unsaved or {}), **studios.binds}, unwritten=json.dumps(unwritten))
    return [row.studio_id for row in rows]
