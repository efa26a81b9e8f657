"""One automation at a time, with a version that stops one editor from overwriting another."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.settings.automation import Automation, Key
from spotter.coaching.settings.stored import stored_automations
from spotter.coaching.studios import live_studios
from spotter.coaching.transaction import Transaction
from spotter.db.schema import fingerprint
from spotter.errors import Conflict, InvalidInput


@dataclass(frozen=True)
class Versioned:
    document: dict[str, Any]
    """Saving it changes nothing about how the type behaves."""
    version: str
    saved: bool
    """False if the studio has only the type's defaults."""

    @property
    def address(self) -> dict[str, Any]:
        return {name: self.document[name] for name in ("studioId", "type")}


def read(tx: Transaction, studio_id: str, type: str | None = None) -> list[Versioned]:
    """The studio's automation of this type, or of each."""
    triggers = tx.library.catalogue.values() if type is None else [tx.library.trigger(type)]
    tx.wait_for(["studios"])
    live_studios(tx, [studio_id])
    stored = stored_automations(tx, [studio_id])
    return [_versioned(studio_id, each, stored.get((studio_id, each.type))) for each in triggers]


def current(tx: Transaction, key: Key) -> Versioned:
    studio_id, type = key
    stored = stored_automations(tx, [studio_id]).get(key)
    return _versioned(studio_id, tx.library.trigger(type), stored)


def require_version(tx: Transaction, keys: Iterable[Key], version: str | None) -> None:
    """For a transaction that is the studio's writer."""
    if version is None:
        return
    if len(keys := list(keys)) != 1:
        raise InvalidInput("a version belongs to one automation")
    [(_, type)] = keys
    require_same(current(tx, keys[0]).version, version, type)


def require_same(current: str, expected: str, type: str) -> None:
    if current != expected:
        raise Conflict(f"{type} has been changed since it was read; nothing was saved")


def patched(document: Any, changes: Any) -> Any:
    """RFC 7396: objects are merged, a null removes a field, and a list is replaced whole."""
    if not isinstance(changes, Mapping):
        return changes
    old = document if isinstance(document, Mapping) else {}
    new = {name: patched(old.get(name), value) for name, value in changes.items()}
    return {k: v for k, v in {**old, **new}.items() if v is not None or k not in changes}


def _versioned(studio_id: str, trigger: TriggerType, stored: Automation | None) -> Versioned:
    # A saved automation is on unless it says otherwise, whatever the type's default is.
    enabled = stored.enabled if stored else trigger.enabled
    document = {"studioId": studio_id, "type": trigger.type, "enabled": enabled}
    return Versioned(
        document | (stored.document() if stored else {}), _version(stored), bool(stored)
    )


def _version(stored: Automation | None) -> str:
    return fingerprint({"": json.dumps(stored and stored.document(), sort_keys=True)})
