"""A host's back end: a stream of transactions that change sources, call Spotter and emit."""

import itertools
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psycopg

from spotter import Spotter
from spotter.db.connection import Connection, connect

_THREADS = 2
_MEAN_PAUSE = 0.2
_TRAINEE = "WHERE studio_id = %(studio)s AND id = %(client)s"

# A change to the sources, and the event function that announces it.
_CHANGES = [
    (
        f"""UPDATE spotter_source.clients
        SET last_seen_at = now() - %(dice)s * interval '50 hours' {_TRAINEE}""",
        "client_changed",
    ),
    (
        f"""UPDATE spotter_source.clients
        SET status = CASE WHEN %(dice)s = 0 THEN 'FROZEN' ELSE 'ACTIVE' END {_TRAINEE}""",
        "client_changed",
    ),
    (
        """INSERT INTO spotter_source.workout_logs (studio_id, id, client_id, completed_at)
        VALUES (%(studio)s, %(id)s, %(client)s, now() - %(dice)s * interval '50 hours')""",
        None,
    ),
    (
        f"UPDATE spotter_source.clients SET coach_id = 'coach' || %(dice)s {_TRAINEE}",
        "coaches_changed",
    ),
    (
        """INSERT INTO spotter_source.form_responses
            (studio_id, id, client_id, form_template_id, answers)
        VALUES (%(studio)s, %(id)s, %(client)s, 'check-in',
            jsonb_build_object('week', 1 + %(dice)s))""",
        "form_filled",
    ),
]
_WEIGHTS = [4, 1, 1, 1, 4]


class Host:
    """Each transaction writes its number to `committed`, which so tells what really committed."""

    def __init__(self, dsn: str, seed: int, **connection_options: Any) -> None:
        self.acknowledged: set[int] = set()
        self._dsn, self._seed, self._options = dsn, seed, connection_options
        self._spotter = Spotter()
        self._done = threading.Event()
        with connect(dsn) as conn:
            # Few enough that each lapses and comes back several times.
            self.trainees = conn.execute(
                """SELECT studio_id, id FROM spotter_source.clients
                WHERE deleted_at IS NULL ORDER BY md5(id) LIMIT 20"""
            ).fetchall()

    def transact(self, count: int) -> None:
        """The same transactions, but this many, on a connection that must not fail."""
        dice = random.Random(self._seed)
        with psycopg.connect(self._dsn, **self._options) as conn:
            for number in range(count):
                time.sleep(_MEAN_PAUSE / 5)
                self._transact_once(conn, number, dice)

    @contextmanager
    def streaming(self) -> Iterator[None]:
        with ThreadPoolExecutor(_THREADS) as pool:
            streams = [pool.submit(self._stream, first) for first in range(_THREADS)]
            try:
                yield
            finally:
                self._done.set()
            for stream in streams:
                stream.result()

    def _stream(self, first: int) -> None:
        """Losing the connection is the one error that a host may see."""
        dice = random.Random(f"{self._seed}:{first}")
        numbers = itertools.count(first, _THREADS)
        while not self._done.wait(_MEAN_PAUSE):
            conn = None
            try:
                conn = psycopg.connect(self._dsn, **self._options)
                while not self._done.wait(dice.uniform(0, 2 * _MEAN_PAUSE)):
                    self._transact_once(conn, next(numbers), dice)
            except psycopg.OperationalError:
                if conn and not conn.broken:
                    raise
            finally:
                if conn:
                    conn.close()

    def _transact_once(self, conn: Connection, number: int, dice: random.Random) -> None:
        studio, client = dice.choice(self.trainees)
        [(change, function)] = dice.choices(_CHANGES, _WEIGHTS)
        values = {"studio": studio, "client": client, "id": f"chaos{number}"}
        conn.execute("INSERT INTO public.committed VALUES (%s)", [number])
        self._spotter.emit(conn, "chaos", "counted", {"number": number})
        conn.execute(change, {**values, "dice": dice.randrange(8)})
        subject = values["id"] if function == "form_filled" else client
        for way in dice.choice([["python"], ["sql"], ["sql", "python"]]) if function else []:
            if way == "sql":
                conn.execute(f"SELECT spotter.{function}(%s, %s)", [studio, subject])
            else:
                getattr(self._spotter, function)(conn, studio, subject)
        if dice.random() < 0.05:
            self._spotter.enqueue(conn, "core", "sweep")
        if dice.random() < 0.1:
            conn.rollback()
        else:
            conn.commit()
            self.acknowledged.add(number)
