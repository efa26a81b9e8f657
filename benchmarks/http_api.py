"""Pages of a coach's items over HTTP, on a platform with a year of closed items."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

import click

from benchmarks.platform import size_options, timed
from benchmarks.serving import platform_with_a_past, served
from spotter import Spotter
from spotter.db.connection import Connection
from spotter.server.tokens import Tokens

PAGE = 50
_ROUNDS = 60
_CLIENTS = 8
_SECONDS = 5
_COACHES = """SELECT studio_id, unnest(owner_ids), count(*) FROM spotter.inbox
    WHERE resolved_at IS NULL GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"""


class Client:
    """`http.client` leaves more of the machine to the server than httpx would."""

    def __init__(self, url: str, tokens: Tokens) -> None:
        self._http, self._tokens = HTTPConnection(urlsplit(url).netloc), tokens
        self.close = self._http.close

    def page(self, studio_id: str, **query: str) -> bytes:
        address = f"/v1/studios/{studio_id}/items?{urlencode(query)}"
        token = self._tokens.issue(studio_id)
        self._http.request("GET", address, headers={"Authorization": f"Bearer {token}"})
        answer = self._http.getresponse()
        if answer.status != 200:
            raise click.ClickException(answer.read().decode())
        return answer.read()


@click.command(help=__doc__)
@size_options
def main(**size: int) -> None:
    with platform_with_a_past(**size) as (conn, dsn):
        measure(conn, dsn)


def measure(conn: Connection, dsn: str) -> None:
    [(total,)] = conn.execute("SELECT count(*) FROM spotter.inbox")
    coaches = conn.execute(_COACHES).fetchall()
    with_a_full_page = [coach for coach in coaches if coach[2] >= PAGE]
    print(f"{total:,} items; {len(with_a_full_page):,} coaches have {PAGE} or more that are open")
    with served(dsn) as (url, tokens), closing(Client(url, tokens)) as client:
        for status in ("OPEN", "DONE"):
            _first_and_last(conn, client, *coaches[0][:2], status)
        for name, chosen in (("with a full page", with_a_full_page), ("busiest", coaches[:1])):
            _under_load(url, tokens, chosen, name)


def _first_and_last(conn: Connection, client: Client, studio: str, coach: str, status: str) -> None:
    filters = {"coach_id": coach, "statuses": status}
    count = Spotter().count_items(conn, studio, **filters)
    cursor = Spotter().inbox(conn, studio, limit=count - PAGE, **filters).next_cursor
    first = partial(client.page, studio, coachId=coach, status=status)
    last = partial(first, cursor=cursor) if cursor else first
    if [len(json.loads(page())["items"]) for page in (first, last)] != [PAGE, PAGE]:
        raise click.ClickException("the busiest coach has no full page: give more --trainees")
    rounds = [(timed(first), timed(last)) for _ in range(_ROUNDS)]
    first_ms, last_ms = (1000 * median(times) for times in zip(*rounds, strict=True))
    print(f"{count:,} {status} items: first page {first_ms:.1f} ms, last {last_ms:.1f} ms")


def _under_load(url: str, tokens: Tokens, coaches: list[tuple], name: str) -> None:
    def keep_asking(seed: int) -> list[float]:
        choose, times = random.Random(seed).choice, []
        with closing(Client(url, tokens)) as client:
            while time.perf_counter() < started + _SECONDS:
                studio, coach, _ = choose(coaches)
                times.append(timed(partial(client.page, studio, coachId=coach)))
        return times

    started = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as pool:
        times = [each for own in pool.map(keep_asking, range(_CLIENTS)) for each in own]
    rate = len(times) / (time.perf_counter() - started)
    print(
        f"{_CLIENTS} clients, coaches {name}: {rate:.0f} requests a second, "
        f"median {1000 * median(times):.1f} ms, 99% {1000 * quantiles(times, n=100)[-1]:.1f} ms"
    )


if __name__ == "__main__":
    main()
