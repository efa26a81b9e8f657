"""Reading the automations that are stored, and those that are in force."""

from collections.abc import Callable, Iterable
from typing import Any

from spotter.arguments import OneOrMany, texts_or_all
from spotter.coaching.library.catalogue import as_parameter
from spotter.coaching.selection import Selection
from spotter.coaching.settings.automation import Automation, Key
from spotter.coaching.studios import find_studios, live_studios
from spotter.coaching.transaction import Transaction


def stored_automations(tx: Transaction, studio_ids: Iterable[str]) -> dict[Key, Automation]:
    return {
        (row.studio_id, row.type): Automation.model_validate(row.document)
        for row in _documents(tx, studio_ids)
    }


def export(tx: Transaction, studio_ids: OneOrMany | None, warn: Callable[[str], None]) -> list[Any]:
    """What was written, less what a save would refuse because its studio or its type is gone."""
    tx.wait_for(["studios"])
    tx.require(["studios"])
    rows = _documents(tx, studio_ids)
    studios, types = {row.studio_id for row in rows}, {row.type for row in rows}
    gone_studios = studios - find_studios(tx, studios).keys()
    gone_types = types - tx.library.catalogue.keys()
    for studio in sorted(gone_studios):
        warn(f"left out the automations of studio {studio!r}, which no longer exists")
    for type in sorted(gone_types):
        warn(f"left out the automations of the type {type}, which is not in the catalogue")
    return [
        row.document
        for row in rows
        if row.studio_id not in gone_studios and row.type not in gone_types
    ]


def effective(tx: Transaction, studio_ids: OneOrMany | None = None) -> list[dict[str, Any]]:
    """What is in force: a row for each block, with every default filled in."""
    tx.wait_for(["studios"])
    studios = Selection(live_studios(tx, studio_ids))
    query = tx.query("coaching/settings/settings#effective", None, studios)
    return [
        {**row._asdict(), "enabled": row.enabled and row.type in tx.library.triggers}
        for row in query.rows(catalogue=as_parameter(tx.library.catalogue.values()))
    ]


def _documents(tx: Transaction, studio_ids: OneOrMany | None) -> list[Any]:
    return tx.query("coaching/settings/settings#documents").rows(
        studio_ids=texts_or_all(studio_ids)
    )
