"""The messages that the next sweep would write, for `preview` and `why`."""

from collections.abc import Collection, Sequence
from functools import partial

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.messages.foresight import foresee
from spotter.coaching.messages.verdicts import Draft, Verdict
from spotter.coaching.selection import Selection
from spotter.coaching.studios import enabled_types
from spotter.coaching.sweep.forecast import forecast
from spotter.coaching.transaction import Transaction


def next_drafts(
    tx: Transaction,
    selection: Selection,
    triggers: Sequence[TriggerType],
    but: Collection[tuple[str, str]] = (),
) -> list[Draft]:
    """By the stored settings, leaving out some studios' types. A rule that fails writes none."""

    def drafts(trigger: TriggerType, studios: Sequence[str]) -> list[Draft]:
        return forecast(tx, trigger, selection.only(studios)).tally.drafts

    found: list[Draft] = []
    for each in enabled_types(tx, triggers, selection.studio_ids):
        if each.messages or each.flows:
            trigger = tx.library.catalogue[each.type]
            studios = [studio for studio in each.studio_ids if (studio, each.type) not in but]
            for part in tx.isolating(studios, partial(drafts, trigger), trigger)[0]:
                found += part
    return found


def messages_of(
    tx: Transaction, selection: Selection, studio_id: str, client_id: str
) -> tuple[list[Verdict], list[Verdict]]:
    """A trainee's messages that the next sweep would write, and those of their latest episodes."""
    drafts = next_drafts(tx, selection, tx.library.swept)
    # Whether one is part of a surge depends on the rest of the studio.
    if live := {draft["type"] for draft in drafts if draft["status"] == "pending"}:
        drafts = [draft for draft in drafts if draft["type"] not in live]
        triggers = [tx.library.catalogue[type] for type in live]
        drafts += next_drafts(tx, Selection([studio_id]), triggers)
    foreseen = foresee(tx, drafts, only=(studio_id, client_id))
    finished = tx.query("coaching/messages/verdicts#finished")
    rows = finished.rows(studio_id=studio_id, client_id=client_id)
    return foreseen.drafts, [*foreseen.stored, *(Verdict(**row._asdict()) for row in rows)]
