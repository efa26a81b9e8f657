"""Finding studios, and where each trigger type is on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spotter.arguments import OneOrMany, texts_or_all
from spotter.coaching.library.catalogue import TriggerType, as_parameter
from spotter.coaching.selection import Selection
from spotter.coaching.transaction import Transaction
from spotter.errors import NotFound


class EnabledType(NamedTuple):
    """Where a type is on, and whether any of those rules has a flow or a message."""

    type: str
    studio_ids: Sequence[str]
    flows: bool = True
    messages: bool = True


def find_studios(tx: Transaction, named: OneOrMany | None) -> dict[str, bool]:
    """Whether each of the named studios, or of all, is live. An unknown one is left out."""
    return dict(tx.query("coaching/studios#find").rows(studio_ids=texts_or_all(named)))


def live_studios(tx: Transaction, named: OneOrMany | None = None) -> list[str]:
    """The live ones of the named studios, or all. A name that is no studio is an error."""
    found = find_studios(tx, named)
    if unknown := set(texts_or_all(named) or ()) - found.keys():
        raise NotFound(f"there is no studio {min(unknown)!r}")
    return [studio for studio, live in found.items() if live]


def enabled_types(
    tx: Transaction, triggers: Iterable[TriggerType], studio_ids: Sequence[str]
) -> list[EnabledType]:
    query = tx.query("coaching/studios#enabled_types", None, Selection(studio_ids))
    return [EnabledType(*row) for row in query.rows(catalogue=as_parameter(triggers))]
