"""Event functions beside a plain insert and commit, and a flow's sweep beside blocks'."""

import itertools
import statistics
from collections.abc import Callable
from functools import partial

import click
import psycopg

from benchmarks.platform import NOW, build, configure, server, settle, size_options, timed
from spotter import Spotter
from spotter.db.connection import Connection, connect

CALLS = 300
_RESPONSE = """INSERT INTO spotter_source.form_responses
    (studio_id, id, client_id, form_template_id, answers)
    VALUES (%s, %s, %s, 'check-in', '{"week": 4}')"""
_serial = itertools.count()


@click.command(help=__doc__)
@size_options
def main(**size: int) -> None:
    with server(autovacuum="off") as dsn, connect(dsn) as conn:
        build(conn, **size)
        measure_calls(dsn)
        measure_flows(dsn)


def measure_calls(dsn: str) -> None:
    with connect(dsn) as conn:
        Spotter().sweep(dsn, now=NOW)
        settle(conn)
        sizes = conn.execute(
            """SELECT studio_id, array_agg(id) FROM spotter_source.clients
            GROUP BY studio_id ORDER BY count(*)"""
        ).fetchall()
    for prepared in (True, False):
        for studio, clients in (sizes[0], sizes[-1]):
            with psycopg.connect(dsn, prepare_threshold=5 if prepared else None) as host:
                host.execute("SELECT set_config('spotter.now', %s, FALSE)", [NOW.isoformat()])
                ms = _time_calls(
                    host, studio, list(itertools.islice(itertools.cycle(clients), CALLS))
                )
            print(
                f"prepared statements {'on' if prepared else 'off'}, a studio of {len(clients):,}:"
            )
            for name, median in ms.items():
                print(f"  {name:22} {median:6.2f} ms {median / ms['insert and commit']:6.1f}x")


def _time_calls(host: Connection, studio: str, clients: list[str]) -> dict[str, float]:
    spotter = Spotter()
    seconds: dict[str, list[float]] = {}

    def measure(name: str, call: Callable[[], object]) -> None:
        seconds.setdefault(name, []).append(timed(lambda: (call(), host.commit())))

    for client in clients:
        response = f"r{next(_serial)}"
        measure("insert and commit", partial(host.execute, _RESPONSE, [studio, response, client]))
        measure("form_filled", partial(spotter.form_filled, host, studio, response))
        measure(
            "form_filled, in SQL",
            partial(host.execute, "SELECT spotter.form_filled(%s, %s)", [studio, response]),
        )
    for client in clients:
        measure("coaches_changed", partial(spotter.coaches_changed, host, studio, client))
        measure("client_changed", partial(spotter.client_changed, host, studio, client))
    if host.execute("SELECT FROM spotter_private.notes").rowcount:
        raise click.ClickException("some calls were queued, not done")
    return {name: 1000 * statistics.median(each) for name, each in seconds.items()}


def measure_flows(dsn: str) -> None:
    hello = "We miss you, {first name}"
    flow = {
        "nodes": [{"id": "hi", "type": "message", "body": hello}, {"id": "call", "type": "task"}]
    }
    seconds = {}
    with connect(dsn) as conn:
        for mode, settings in (
            ("blocks", {"notify": True, "notifyBody": hello}),
            ("flow", {"flow": flow}),
        ):
            conn.execute(
                "TRUNCATE spotter_private.items, spotter_private.runs, spotter_private.outbox"
            )
            configure(
                conn,
                [{"type": "INACTIVE", "thresholdValue": 12, "thresholdUnit": "hours", **settings}],
            )
            settle(conn)
            report = Spotter().sweep(dsn, now=NOW, types=["INACTIVE"])
            seconds[mode], total = report.seconds, report.total
            print(
                f"{mode}: {total.raised:,} items and {total.messages:,} messages "
                f"in {report.seconds:.2f} s"
            )
    print(f"flow / blocks: {seconds['flow'] / seconds['blocks']:.2f}x")


if __name__ == "__main__":
    main()
