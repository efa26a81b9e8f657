"""Saving, exporting and listing automations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psycopg

from spotter.coaching.catalogue import as_parameter
from spotter.coaching.library import Library
from spotter.coaching.settings import Automation, parse_settings, refuse
from spotter.coaching.settings_rows import RemovedBlocks, SettingsRows
from spotter.coaching.sources import OWNER_SOURCES
from spotter.coaching.studios import as_text, live_studios, require_studios
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Conditions, as_a_guest, take_studios
from spotter.db.connection import Connection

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


def save(conn: Connection, library: Library, document: Any) -> Saved:
    """Save all or none, and bring the automations' live items in line."""
    automations = parse_settings(document, library)
    library.require_in_force(conn)
    # A host that changes one item and then reopens another takes our locks in the other order.
    with suppress(psycopg.errors.DeadlockDetected):
        return _store(conn, library, automations)
    return _store(conn, library, automations)


def _store(conn: Connection, library: Library, automations: list[Automation]) -> Saved:
    tally = Tally()
    with as_a_guest(conn, library):
        take_studios(conn, library, sorted({each.studio_id for each in automations}), wait=True)
        Conditions.read(conn, library).require(OWNER_SOURCES)
        for rows in check_change(conn, library, automations).in_batches():
            binds = rows.binds
            library.statement("settings/forget").run(conn, **binds)
            library.statement("settings/store").run(conn, **binds)
            resettle = library.statement("settings/resettle", scope="studios", injected=True)
            tally.add(resettle.row(conn, **binds))
    return Saved(len(automations), tally.closed, tally.reassigned)


def check_change(conn: Connection, library: Library, automations: list[Automation]) -> Change:
    by_studio = defaultdict(list)
    for automation in automations:
        by_studio[automation.studio_id].append(automation)
    known = set(live_studios(conn, library, list(by_studio), deleted_too=True))
    stored = {(old["studioId"], old["type"]): old for old in export(conn, library, list(by_studio))}
    problems = []
    removed: RemovedBlocks = {}
    for position, automation in enumerate(automations):
        key = (automation.studio_id, automation.type)
        if automation.studio_id not in known:
            problems.append(f"[{position}].studioId: there is no studio {automation.studio_id!r}")
        removed[key] = _removed_blocks(stored.get(key, {}), automation)
        if removed[key] and any(block.ordinal is None for block in automation.tasks or ()):
            problems.append(
                f"[{position}].tasks: this removes a block, so each one left needs its `ordinal`; "
                "otherwise it could take over the items of another"
            )
    refuse(problems)
    return Change(library, by_studio, removed)


def export(conn: Connection, library: Library, studio_ids: list[str] | None = None) -> list[Any]:
    rows = library.statement("settings/documents").rows(conn, studio_ids=as_text(studio_ids))
    return [row.document for row in rows]


def effective(conn: Connection, library: Library, studio_ids: list[str] | None = None) -> list[Any]:
    """What is in force: a row for each block, with every default filled in."""
    with as_a_guest(conn, library):
        rows = library.statement("settings/effective", scope="studios").rows(
            conn,
            studio_ids=require_studios(conn, library, studio_ids),
            catalogue=as_parameter(library.catalogue.values()),
        )
    return [row._replace(enabled=row.enabled and row.type in library.triggers) for row in rows]


def _removed_blocks(old: dict[str, Any], new: Automation) -> set[int]:
    """A switch to or from a flow removes nothing. An automation with no blocks is block 0."""
    if old.get("flow") or new.flow:
        return set()
    before = Automation.model_validate(old).blocks if old else {}
    return set(before or [0]) - set(new.blocks or [0])
