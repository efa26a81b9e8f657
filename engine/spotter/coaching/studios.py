"""Finding studios, and where each trigger is on."""

from collections.abc import Iterable, Sequence
from typing import Any

from spotter.coaching.catalogue import Trigger, as_parameter
from spotter.coaching.library import Library
from spotter.coaching.raising import Usage
from spotter.db.connection import Connection
from spotter.errors import NotFound


def as_text(ids: Iterable[object] | None) -> list[str] | None:
    return None if ids is None else [str(id) for id in ids]


def live_studios(
    conn: Connection, library: Library, among: list[str] | None = None, *, deleted_too: bool = False
) -> list[str]:
    statement = library.statement("coaching/live_studios")
    return [row.id for row in statement.rows(conn, studio_ids=among, deleted_too=deleted_too)]


def require_studios(conn: Connection, library: Library, named: list[str] | None) -> list[str]:
    """The live ones of the named studios, or all. A name that is no studio is an error."""
    named = as_text(named)
    if named and (
        unknown := set(named) - set(live_studios(conn, library, named, deleted_too=True))
    ):
        raise NotFound(f"there is no studio {min(unknown)!r}")
    return live_studios(conn, library, named)


def usages(
    conn: Connection,
    library: Library,
    triggers: Iterable[Trigger],
    studio_ids: Sequence[str],
    injected: dict[str, Any] | None = None,
) -> list[Usage]:
    statement = library.statement("coaching/rules_in_use", scope="studios", injected=bool(injected))
    binds = {
        **(injected or {}),
        "studio_ids": list(studio_ids),
        "catalogue": as_parameter(triggers),
    }
    return [Usage(*row) for row in statement.rows(conn, **binds)]
