"""Saving and deleting automations, and bringing their live items in line."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spotter.coaching.library import Library
from spotter.coaching.library.sources import OWNER_SOURCES
from spotter.coaching.settings.automation import Automation, Key
from spotter.coaching.settings.parsing import Settings, parse_settings, refuse
from spotter.coaching.settings.rows import RemovedBlocks, SettingsRows
from spotter.coaching.settings.stored import stored_automations
from spotter.coaching.settings.versions import Versioned, current, require_version
from spotter.coaching.settings.warnings import Warnings
from spotter.coaching.studios import find_studios
from spotter.coaching.tally import Tally
from spotter.coaching.transaction import Database, Transaction
from spotter.errors import NotFound, Problem

_STUDIOS_PER_STATEMENT = 200


@dataclass(frozen=True)
class Saved:
    saved: int
    closed: int
    reassigned: int
    warnings: list[Problem]
    notices: list[str]
    """What is right, but may come as a surprise."""
    automation: Versioned | None
    """As this save left it, whatever has been saved since. None after a list."""


@dataclass(frozen=True)
class Deleted:
    deleted: int
    closed: int
    reassigned: int


@dataclass(frozen=True)
class Change:
    """Automations that replace the stored ones, and the blocks they remove."""

    library: Library
    by_studio: dict[str, list[Automation]]
    removed: RemovedBlocks
    silenced: set[str]
    """The types of those that had a message, and now have none."""

    @classmethod
    def of(
        cls, automations: Iterable[Automation], stored: Mapping[Key, Automation], library: Library
    ) -> "Change":
        change = cls(library, defaultdict(list), {}, set())
        for new in automations:
            change.by_studio[new.studio_id].append(new)
            change.removed[new.key] = _removed_blocks(old := stored.get(new.key), new)
            if old and old.bodies() and not new.bodies():
                change.silenced.add(new.type)
        return change

    def rows(self, studio_ids: Sequence[str]) -> SettingsRows:
        chosen = (automation for studio in studio_ids for automation in self.by_studio[studio])
        return SettingsRows.of(chosen, self.removed, self.library)

    def in_batches(self) -> Iterator[SettingsRows]:
        studios = sorted(self.by_studio)
        for start in range(0, len(studios), _STUDIOS_PER_STATEMENT):
            yield self.rows(studios[start : start + _STUDIOS_PER_STATEMENT])


def save(db: Database, document: Any, if_version: str | None = None) -> Saved:
    """Save all or none."""

    def stored_in(studio_ids: Collection[str]) -> Mapping[Key, Automation]:
        with db.writing() as tx:
            return stored_automations(tx, studio_ids)

    with db.writing() as tx:
        library = tx.library
    settings = parse_settings(document, library, stored_in)  # It can take long, so nothing is held.
    warnings = Warnings(settings, library)
    studio_ids = sorted({each.studio_id for each in settings.values()})
    types = {each.type for each in settings.values()}
    with db.writing() as tx:
        tx.wait_for([*OWNER_SOURCES, *warnings.sources], studio_ids, types)
        tx.require(OWNER_SOURCES)
        require_version(tx, (each.key for each in settings.values()), if_version)
        change = check_change(tx, settings)
        said = notices(tx, change)
        tally = _replace(tx, change, keep=True)
        only = current(tx, settings[()].key) if () in settings else None
        warned = warnings.complete(tx)
        return Saved(len(settings), tally.closed, tally.reassigned, warned, said, only)


def delete(
    db: Database, studio_id: str, types: Sequence[str] | None, if_version: str | None = None
) -> Deleted:
    """Return a studio to the defaults of some types, or of all."""
    with db.writing() as tx:
        library = tx.library
        chosen = library.catalogue if types is None else {library.trigger(t).type for t in types}
        tx.wait_for(OWNER_SOURCES, [studio_id], chosen)
        tx.require(OWNER_SOURCES)
        stored = stored_automations(tx, [studio_id])
        if not stored and not find_studios(tx, [studio_id]):
            raise NotFound(f"there is no studio {studio_id!r}")
        require_version(tx, ((studio_id, type) for type in chosen), if_version)
        # An automation with no fields stands for the defaults.
        defaults = [
            Automation.model_validate({"studioId": studio_id, "type": type})
            for _, type in stored
            if type in chosen
        ]
        tally = _replace(tx, Change.of(defaults, stored, library), keep=False)
        return Deleted(len(defaults), tally.closed, tally.reassigned)


def check_change(tx: Transaction, settings: Settings) -> Change:
    studio_ids = {automation.studio_id for automation in settings.values()}
    known = find_studios(tx, studio_ids)
    change = Change.of(settings.values(), stored_automations(tx, studio_ids), tx.library)
    problems = []
    for at, automation in settings.items():
        if (studio := automation.studio_id) not in known:
            problems.append(Problem((*at, "studioId"), f"there is no studio {studio!r}"))
        unnumbered = any(block.ordinal is None for block in automation.tasks or ())
        if change.removed[automation.key] and unnumbered:
            problems.append(
                Problem(
                    (*at, "tasks"),
                    "this removes a block, so each one left needs its `ordinal`; "
                    "otherwise it could take over the items of another",
                )
            )
    refuse(problems)
    return change


def notices(tx: Transaction, change: Change) -> list[str]:
    """A line for each type that gains a message, which its open items do not get, or loses one."""
    gaining: dict[str, int] = defaultdict(int)
    if any(each.bodies() for own in change.by_studio.values() for each in own):
        for rows in change.in_batches():
            for row in tx.query("coaching/settings/gaining_messages").run(**rows.binds):
                gaining[row.type] += row.live_items
    return [
        f"{type} sends its new message only with new items. "
        f"Items that are already open get none{f' ({live:,} now)' if live else ''}."
        for type, live in sorted(gaining.items())
    ] + [
        f"This removes the message of {type}, since a save replaces the whole automation."
        for type in sorted(change.silenced)
    ]


def _replace(tx: Transaction, change: Change, *, keep: bool) -> Tally:
    tally = Tally()
    for rows in change.in_batches():
        binds = rows.binds
        tx.query("coaching/settings/settings#forget").run(**binds)
        if keep:
            tx.query("coaching/settings/settings#store").run(**binds)
            tx.query("coaching/flows/flows#store").run(**binds)
        tally.add(tx.query("coaching/settings/settings#resettle").row(**binds))
    return tally


def _removed_blocks(old: Automation | None, new: Automation) -> set[int]:
    """A switch to or from a flow removes nothing. An automation with no blocks is block 0."""
    if new.flow or (old and old.flow):
        return set()
    return set((old and old.blocks) or [0]) - set(new.blocks or [0])
