"""Reading a batch's trainees once, into a table that lasts as long as the transaction."""

from datetime import datetime
from typing import Any

import psycopg

from spotter.coaching.library import Library
from spotter.coaching.raising import Usage
from spotter.coaching.scope import Scope
from spotter.db.connection import Connection, atomic
from spotter.db.statement import Statement


def stage(
    conn: Connection, library: Library, scope: Scope, in_use: list[Usage], now: datetime
) -> bool:
    """False if it failed (a broken source, no right to temporary tables): each trigger must
    then read the sources for itself."""
    statement, binds = staging_statement(library, scope, in_use)
    try:
        with atomic(conn):
            statement.run(conn, **binds, now=now)
    except psycopg.Error:
        if conn.closed:
            raise
        return False
    return True


def staging_statement(
    library: Library, scope: Scope, in_use: list[Usage]
) -> tuple[Statement, dict[str, Any]]:
    matchers = [library.matcher(library.catalogue[usage.type]) for usage in in_use]
    facts, binds = library.facts_of(*matchers), scope.binds
    for fact in facts.per_trainee:
        users = [
            usage
            for usage, matcher in zip(in_use, matchers, strict=True)
            if fact in library.facts_of(matcher).per_trainee
        ]
        binds[f"studios_using_{fact}"] = list({id for usage in users for id in usage.studio_ids})
        kinds = {library.catalogue[usage.type].trainees for usage in users}
        binds[f"anyone_for_{fact}"] = "any" in kinds
    return library.statement("sweep/stage_trainees", scope=scope.kind, facts=facts), binds
