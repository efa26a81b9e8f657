"""A Django request that calls `form_filled`, with each way of keeping connections."""

import itertools
import statistics
from functools import partial
from typing import Any

import click
from django.db import transaction

from benchmarks.platform import build, server, timed
from spotter import Spotter
from spotter.db.connection import connect
from testbed.frameworks import django_database

REQUESTS = 100
_PREPARING = {"prepare_threshold": 5}
_SETTINGS = {
    "a connection for each request": {},
    "that, with prepare_threshold": {"OPTIONS": _PREPARING},
    "CONN_MAX_AGE": {"CONN_MAX_AGE": 600},
    "CONN_MAX_AGE and prepare_threshold": {"CONN_MAX_AGE": 600, "OPTIONS": _PREPARING},
    "a pool and prepare_threshold": {"OPTIONS": {"pool": True, **_PREPARING}},
}
_RESPONSE = """INSERT INTO spotter_source.form_responses
    (studio_id, id, client_id, form_template_id) VALUES ('demo1', %s, 'c1', 'check-in')"""
_serial = itertools.count()


@click.command(help=__doc__)
def main() -> None:
    with server() as dsn:
        with connect(dsn) as conn:
            build(conn, studios=20, trainees=2000, seed=1)
        print(f"{'':36} {'insert':>7} {'and SQL':>9} {'or Python':>9}")
        for name, settings in _SETTINGS.items():
            with django_database(dsn, **settings) as connection:
                medians = [
                    statistics.median(
                        timed(partial(_request, connection, how)) for _ in range(REQUESTS)
                    )
                    for how in (None, "sql", "python")
                ]
            print(f"{name:36}", *(f"{1000 * each:6.2f} ms" for each in medians))


def _request(connection: Any, how: str | None) -> None:
    response = f"r{next(_serial)}"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_RESPONSE, [response])
        if how == "sql":
            cursor.execute("SELECT spotter.form_filled('demo1', %s)", [response])
        elif how and not Spotter().form_filled(connection, "demo1", response).raised:
            raise click.ClickException("the call raised no item")
    connection.close_if_unusable_or_obsolete()


if __name__ == "__main__":
    main()
