"""Making the synthetic platform, and only ever where there is no real one."""

from datetime import datetime

from markupsafe import Markup

from spotter.app.demo.names import FIRST_NAMES, SURNAMES
from spotter.app.install import migrate
from spotter.db import schema
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import SpotterError

_NAMES = {
    "english_names": FIRST_NAMES["en"],
    "english_surnames": SURNAMES["en"],
    "hebrew_names": FIRST_NAMES["he"],
    "hebrew_surnames": SURNAMES["he"],
}


def make_platform(
    conn: Connection,
    *,
    studios: int,
    trainees: int,
    seed: int,
    now: datetime,
    days: int = 28,
    simulated: int = 0,
) -> None:
    """Replaces the data of an earlier demo. `simulated` of the trainees are left to a `World`."""
    _refuse_real_data(conn)
    migrate(conn)
    with conn.transaction():
        sql("demo/demo#clear", tables=_studio_tables(conn)).run(conn)
        indexes = sql("demo/demo#log_indexes").rows(conn)
        for index in indexes:
            conn.execute(index.remove)
        sql("demo/demo#dice").run(conn)
        sql("demo/populate").run(
            conn,
            studios=studios,
            trainees=trainees,
            simulated=simulated,
            days=days,
            seed=seed,
            now=now,
            **_NAMES,
        )
        for index in indexes:
            conn.execute(index.restore)


def _studio_tables(conn: Connection) -> tuple[Markup, ...]:
    return tuple(Markup(table.name) for table in sql("demo/demo#studio_tables").rows(conn))


def _foreign_studio(conn: Connection) -> object:
    return sql("demo/demo#foreign_studio", tables=_studio_tables(conn)).value(conn)


def _refuse_real_data(conn: Connection) -> None:
    installation = schema.installed(conn)
    if table := sql("demo/demo#foreign_table").value(conn):
        found = f"the table {table}"
    elif installation and installation.override_hash:
        found = "an override folder in force"
    elif installation and (studio := _foreign_studio(conn)) is not None:
        found = f"the studio {studio!r}"
    else:
        return
    raise SpotterError(
        f"this database holds real data ({found}), so the demo will not write to it; "
        "give it an empty database, or no DSN"
    )
