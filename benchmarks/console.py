"""How long each page of the console takes, for the largest studio of a platform with a past."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

import click
import httpx

from benchmarks.platform import NOW, size_options, timed
from benchmarks.serving import platform_with_a_past, served
from spotter import Spotter
from spotter.db.connection import Connection

_ROUNDS = 9
_LARGEST = """SELECT studio_id, count(*) FROM spotter_source.clients
    GROUP BY 1 ORDER BY 2 DESC LIMIT 1"""


@click.command(help=__doc__)
@size_options
def main(**size: int) -> None:
    with platform_with_a_past(**size) as (conn, dsn):
        measure(conn, dsn)


def measure(conn: Connection, dsn: str) -> None:
    conn.execute(f"ALTER ROLE CURRENT_USER SET spotter.now = '{NOW.isoformat()}'")
    [(studio_id, trainees)] = conn.execute(_LARGEST)
    [(items,)] = conn.execute("SELECT count(*) FROM spotter.inbox")
    print(f"{items:,} items; the studio has {trainees:,} trainees")
    print(f"{'':<34}{'first':>8}{'median':>8}{'worst':>8}  ms")
    with _browser(dsn) as browser:
        for name, request in _requests(browser, Spotter(), conn, studio_id):
            first, *later = (1000 * timed(request) for _ in range(1 + _ROUNDS))
            print(f"{name:<34}{first:>8.0f}{median(later):>8.0f}{max(later):>8.0f}", flush=True)


def _requests(
    browser: httpx.Client, spotter: Spotter, conn: Connection, studio_id: str
) -> Iterator[tuple[str, partial[httpx.Response]]]:
    cards = spotter.cards(conn, studio_id)
    last = spotter.cards(conn, studio_id, limit=max(len(cards) - 25, 1)).next_cursor
    home = f"/console/studios/{studio_id}"
    for name, address in {
        "Studios": "/console/studios",
        "Inbox": f"{home}/inbox",
        "Inbox, the last page": f"{home}/inbox?cursor={last}",
        "Inbox of a coach": f"{home}/inbox?coach=coach2",
        "Reassigning": f"{home}/items/{cards[0]['items'][0]['id']}/reassign",
        "Trainees": f"{home}/trainees",
        "Trainees, a search": f"{home}/trainees?search=may",
        "A trainee": f"{home}/trainees/{cards[0]['client_id']}",
        "Automations": f"{home}/automations",
        "An automation": f"{home}/automations/INACTIVE",
        "Operations": "/console/operations",
        "Sweeps": "/console/operations/sweeps",
        "Tasks": "/console/operations/tasks",
        "Messages, waiting": "/console/operations/messages",
        "Messages, failed": "/console/operations/messages?show=failed",
    }.items():
        yield name, partial(browser.get, address)
    form = {
        "version": spotter.get_automation(conn, studio_id, "INACTIVE").version,
        "enabled": "true",
        "thresholdValue": "3",
    }
    yield "A preview", partial(browser.post, f"{home}/automations/INACTIVE", data=form)


@contextmanager
def _browser(dsn: str) -> Iterator[httpx.Client]:
    with (
        served(dsn) as (url, tokens),
        httpx.Client(
            base_url=url,
            cookies={"spotter_console": tokens.issue()},
            headers={"Sec-Fetch-Site": "same-origin"},
            event_hooks={"response": [httpx.Response.raise_for_status]},
            timeout=60,
            trust_env=False,
        ) as browser,
    ):
        browser.get("/health")
        yield browser


if __name__ == "__main__":
    main()
