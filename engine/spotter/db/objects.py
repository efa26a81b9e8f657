"""The objects in Spotter's schemas, as PostgreSQL's catalogs show them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import SpotterError


def objects(conn: Connection, name: str | None = None) -> list[Any]:
    """See `db#objects` for the columns."""
    return sql("db#objects").rows(conn, name=name)


def act_as_owner(conn: Connection) -> str | None:
    """Until the transaction ends, so that no object gets another owner. Returns the owner."""
    sql("db#lock_schema").run(conn)
    owner = sql("db#owner").row(conn)
    if owner is None:
        return None
    if not owner.is_ours:
        raise SpotterError(f"connect as {owner.name!r}, the role that owns Spotter's tables")
    sql("db#swap_setting").run(conn, name="role", value=owner.name)
    return str(owner.name)


@contextmanager
def with_setting(conn: Connection, name: str, value: str) -> Iterator[None]:
    """For a block inside a transaction. After an error, the rollback restores the setting."""
    before = sql("db#swap_setting").value(conn, name=name, value=value)
    yield
    sql("db#swap_setting").run(conn, name=name, value=before)
