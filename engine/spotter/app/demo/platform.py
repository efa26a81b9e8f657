"""Making the synthetic platform, and only ever where there is no real one."""

from datetime import datetime

from markupsafe import Markup

from spotter.app.install import migrate
from spotter.coaching.library.sources import SOURCES
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import SpotterError

_SOURCES = tuple(map(Markup, SOURCES))


def make_platform(
    conn: Connection, *, studios: int, trainees: int, seed: int, now: datetime, days: int = 28
) -> None:
    """Replaces the data of an earlier demo."""
    _refuse_real_data(conn)
    migrate(conn)
    with conn.transaction():
        sql("demo/demo#clear", sources=_SOURCES).run(conn)
        indexes = sql("demo/demo#log_indexes").rows(conn)
        for index in indexes:
            conn.execute(index.remove)
        sql("demo/demo#dice").run(conn)
        sql("demo/populate").run(
            conn, studios=studios, trainees=trainees, days=days, seed=seed, now=now
        )
        for index in indexes:
            conn.execute(index.restore)


def _refuse_real_data(conn: Connection) -> None:
    installation = schema.installed(conn)
    if table := sql("demo/demo#foreign_table").value(conn):
        found = f"the table {table}"
    elif installation and installation.override_hash:
        found = "an override folder in force"
    elif installation and (studio := sql("demo/demo#foreign_studio", sources=_SOURCES).row(conn)):
        found = f"the studio {studio.studio_id!r}"
    else:
        return
    raise SpotterError(
        f"this database holds real data ({found}), so the demo will not write to it; "
        "give it an empty database, or no DSN"
    )
