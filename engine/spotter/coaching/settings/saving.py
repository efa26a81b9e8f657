"""Saving, exporting and listing automations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import as_parameter
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.selection import Selection
from spotter.coaching.settings.automation import Automation, parse_settings, refuse
from spotter.coaching.settings.rows import RemovedBlocks, SettingsRows
from spotter.coaching.studios import as_text, find_studios, live_studios
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Database, Transaction
from spotter.errors import Problem

_STUDIOS_PER_STATEMENT = 200


@dataclass(frozen=True)
class Saved:
    saved: int
    closed: int
    reassigned: int


@dataclass(frozen=True)
class Change:
    """Automations that were checked against the database, and the blocks they remove."""

    library: Library
    by_studio: dict[str, list[Automation]]
    removed: RemovedBlocks

    def rows(self, studio_ids: Sequence[str]) -> SettingsRows:
        chosen = (automation for studio in studio_ids for automation in self.by_studio[studio])
        return SettingsRows.of(chosen, self.removed, self.library)

    def in_batches(self) -> Iterator[SettingsRows]:
        studios = sorted(self.by_studio)
        for start in range(0, len(studios), _STUDIOS_PER_STATEMENT):
            yield self.rows(studios[start : start + _STUDIOS_PER_STATEMENT])


def save(db: Database, document: Any) -> Saved:
    """Save all or none, and bring the automations' live items in line."""
    with db.writing() as tx:
        library = tx.library
    automations = parse_settings(document, library)  # This can take long, so nothing is held.
    # A host that changes one item and then reopens another takes our locks in the other order.
    with suppress(psycopg.errors.DeadlockDetected):
        return _store(db, automations)
    return _store(db, automations)


def _store(db: Database, automations: list[Automation]) -> Saved:
    tally = Tally()
    with db.writing() as tx:
        tx.wait_for(OWNER_SOURCES, sorted({each.studio_id for each in automations}))
        tx.require(OWNER_SOURCES)
        for rows in check_change(tx, automations).in_batches():
            binds = rows.binds
            tx.query("coaching/settings/settings#forget").run(**binds)
            tx.query("coaching/settings/settings#store").run(**binds)
            tx.query("coaching/flows/flows#store").run(**binds)
            tally.add(tx.query("coaching/settings/settings#resettle").row(**binds))
    return Saved(len(automations), tally.closed, tally.reassigned)


def check_change(tx: Transaction, automations: list[Automation]) -> Change:
    by_studio = defaultdict(list)
    for automation in automations:
        by_studio[automation.studio_id].append(automation)
    known = find_studios(tx, by_studio)
    stored = {(old["studioId"], old["type"]): old for old in export(tx, list(by_studio))}
    problems: list[str] = []
    removed: RemovedBlocks = {}
    for position, automation in enumerate(automations):
        key = (automation.studio_id, automation.type)
        if automation.studio_id not in known:
            problems.append(
                Problem((position, "studioId"), f"there is no studio {automation.studio_id!r}")
            )
        removed[key] = _removed_blocks(stored.get(key, {}), automation)
        if removed[key] and any(block.ordinal is None for block in automation.tasks or ()):
            problems.append(
                Problem(
                    (position, "tasks"),
                    "this removes a block, so each one left needs its `ordinal`; "
                    "otherwise it could take over the items of another",
                )
            )
    refuse(problems)
    return Change(tx.library, by_studio, removed)


def export(tx: Transaction, studio_ids: list[str] | None = None) -> list[Any]:
    rows = tx.query("coaching/settings/settings#documents").rows(studio_ids=as_text(studio_ids))
    return [row.document for row in rows]


def effective(tx: Transaction, studio_ids: list[str] | None = None) -> list[dict[str, Any]]:
    """What is in force: a row for each block, with every default filled in."""
    tx.wait_for(["studios"])
    studios = Selection(live_studios(tx, studio_ids))
    query = tx.query("coaching/settings/settings#effective", None, studios)
    return [
        {**row._asdict(), "enabled": row.enabled and row.type in tx.library.triggers}
        for row in query.rows(catalogue=as_parameter(tx.library.catalogue.values()))
    ]


def _removed_blocks(old: dict[str, Any], new: Automation) -> set[int]:
    """A switch to or from a flow removes nothing. An automation with no blocks is block 0."""
    if old.get("flow") or new.flow:
        return set()
    before = Automation.model_validate(old).blocks if old else {}
    return set(before or [0]) - set(new.blocks or [0])
