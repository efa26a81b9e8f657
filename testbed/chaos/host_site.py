"""A stand-in for the host's site, which notes each error and how long Spotter makes it wait."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psycopg

from spotter import Spotter
from spotter.db.connection import Connection, describe

NAME = "site"
"""The application name of its connections. The back end's are `site back end`."""

_SECONDS_BETWEEN_PAGES = 0.05
_SECONDS_BETWEEN_LOOKS = 0.05
_TABLES = ("studios", "coaches", "clients", "programs", "workout_logs", "meal_logs")
_TRAINEE = "studio_id = %(studio)s AND id = %(client)s"
# Each statement of its own touches one table, so the site cannot deadlock with its own migration.
_PAGES = (
    *(f"SELECT count(*) FROM spotter_source.{table}" for table in _TABLES),
    f"UPDATE spotter_source.clients SET last_name = md5(random()::text) WHERE {_TRAINEE}",
    "SELECT id, title FROM spotter.inbox WHERE studio_id = %(studio)s AND status = 'OPEN'",
    "SELECT spotter.close_item(%(studio)s, (spotter.add_item(%(studio)s, %(client)s, 'Call')).id)",
)

# The host's statements that wait for a session of Spotter's, directly or behind one another.
_WAITING_FOR_SPOTTER = f"""
    WITH RECURSIVE waits (pid, since, blocker) AS (
        SELECT pid, query_start, unnest(pg_blocking_pids(pid)) FROM pg_stat_activity
        WHERE application_name LIKE '{NAME}%' AND wait_event_type = 'Lock'
        UNION
        SELECT pid, since, unnest(pg_blocking_pids(blocker)) FROM waits
    )
    SELECT DISTINCT waits.pid, waits.since
    FROM waits INNER JOIN pg_stat_activity AS holder ON holder.pid = waits.blocker
    WHERE holder.backend_type = 'client backend' AND holder.application_name NOT LIKE '{NAME}%'"""


class Site:
    def __init__(self, dsn: str, seed: int, trainees: list[tuple[str, str]]) -> None:
        self.pages = 0
        self.errors: Counter[str] = Counter()
        self._dsn, self._seed, self._trainees = dsn, seed, trainees
        self._waits: Counter[Any] = Counter()
        self._outages = 0  # Odd while the server is down.
        self._one_migration = threading.Lock()
        self._done = threading.Event()

    @property
    def longest_wait(self) -> float:
        """The most seconds that one statement of the host's spent behind Spotter's locks."""
        return max(self._waits.values(), default=0)

    @contextmanager
    def serving(self) -> Iterator[None]:
        with ThreadPoolExecutor(3) as pool:
            jobs = [pool.submit(self._repeat, work) for work in (self._serve,) * 2 + (self._watch,)]
            try:
                yield
            finally:
                self._done.set()
            for job in jobs:
                job.result()

    @contextmanager
    def server_down(self) -> Iterator[None]:
        """A connection that is lost to this is no error of Spotter's making."""
        self._outages += 1
        yield
        self._outages += 1

    def migrate(self, dice: random.Random) -> None:
        """Alter two tables in one transaction, in either order, with no lock timeout."""
        tables = dice.sample(["clients", dice.choice([t for t in _TABLES if t != "clients"])], 2)

        def work(conn: Connection) -> None:
            with conn.transaction():
                for table in tables:
                    alter = f"ALTER TABLE spotter_source.{table}"
                    conn.execute(f"{alter} ADD COLUMN extra text; {alter} DROP COLUMN extra")
                    time.sleep(0.3)

        with self._one_migration:
            self._attempt(work)

    def forget_a_transaction(self, dice: random.Random, seconds: float) -> None:
        def work(conn: Connection) -> None:
            with conn.transaction():
                Spotter().client_changed(conn, *dice.choice(self._trainees))
                conn.execute("SELECT count(*) FROM spotter.inbox")
                time.sleep(seconds)

        self._attempt(work)

    def _serve(self, conn: Connection) -> None:
        dice = random.Random(f"{self._seed}:{self.pages}:{conn.info.backend_pid}")
        while not self._done.wait(_SECONDS_BETWEEN_PAGES):
            studio, client = dice.choice(self._trainees)
            conn.execute(dice.choice(_PAGES), {"studio": studio, "client": client})
            self.pages += 1

    def _watch(self, conn: Connection) -> None:
        looked_at = time.monotonic()
        while not self._done.wait(_SECONDS_BETWEEN_LOOKS):
            waiting = conn.execute(_WAITING_FOR_SPOTTER).fetchall()
            passed, looked_at = time.monotonic() - looked_at, time.monotonic()
            self._waits.update(dict.fromkeys(waiting, passed))

    def _repeat(self, work: Callable[[Connection], None]) -> None:
        while not self._done.wait(_SECONDS_BETWEEN_PAGES):
            self._attempt(work)

    def _attempt(self, work: Callable[[Connection], None]) -> None:
        outages = self._outages
        try:
            with psycopg.connect(self._dsn, autocommit=True, application_name=NAME) as conn:
                work(conn)
        except psycopg.Error as error:
            lost = error.sqlstate in (None, "57P01", "57P02")
            if not (lost and (outages % 2 or outages != self._outages)):
                self.errors[f"{describe(error)} ({error.diag.context or 'no context'})"] += 1
