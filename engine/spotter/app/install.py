"""`spotter migrate`: everything a database needs before this code runs on it."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from spotter.app.builtins import bundles
from spotter.coaching.delivery import item_webhook
from spotter.coaching.install import keep_stored, put_in_force
from spotter.coaching.library import Library
from spotter.db.connection import BULK_SECONDS, Connection, deadline
from spotter.db.giving_way import giving_way
from spotter.db.migrations import upgrading
from spotter.db.routines import drop_retired
from spotter.runtime.builtins import register_builtins
from spotter.tuning.doctor.texts import unfilled_placeholders

log = logging.getLogger("spotter.migrate")

_SECONDS_FOR_CALLS_UNDER_WAY = 2


def migrate(
    conn: Connection,
    sql_dir: Path | None = None,
    *,
    shipped: bool = False,
    force: bool = False,
    downgrade: bool = False,
    wait: float = 300,
    say: Callable[[str], object] = log.warning,
) -> list[str]:
    """All or nothing. With no folder, it keeps the stored one. Returns the migrations applied."""
    given = Library.load(sql_dir) if sql_dir or shipped else None

    def attempt(patience: float) -> list[str]:
        with upgrading(conn, patience, downgrade=downgrade) as applied:
            put_in_force(conn, given or keep_stored(conn), force=force)
            register_builtins(conn, bundles())
            item_webhook.switch_on_if_configured(conn)
        return applied

    with deadline(conn, BULK_SECONDS):
        applied = giving_way(conn, attempt, wait=wait, say=say)
        drop_retired(conn, after=_SECONDS_FOR_CALLS_UNDER_WAY)
    for oversight in _oversights(given) if given and given.overrides else ():
        say(f"Note: {oversight}")
    return applied


def _oversights(library: Library) -> Iterator[str]:
    for type, trigger in library.catalogue.items():
        if "enabled" not in trigger.model_fields_set and type not in Library.load(None).types:
            yield f"{type} is off until a studio switches it on. Its entry can say `enabled = true`"
    yield from (finding.message for finding in unfilled_placeholders(library))
