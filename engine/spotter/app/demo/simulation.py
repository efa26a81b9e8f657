"""Spotter at work in the simulated studio: its sweeps, its back end's calls and its coaches."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from spotter.app.api import Spotter
from spotter.app.demo.lives import DAY
from spotter.app.demo.world import STUDIO, World
from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.errors import SpotterError

SWITCHED_ON = ("CALORIE_UNDER", "CALORIE_OVER", "AEROBIC_MISSED", "NEW_CLIENT_IN_PLAN")

# At each look, the chance that a coach closes an open item, and that they snooze it.
_CLOSES, _SNOOZES = 1 / 3, 0.05
_NOTES_A_DAY = 0.2
_REMARKS = (None, None, None, "Spoke on the phone.", "Sent a voice note.", "Talked at the gym.")


class Simulation:
    """Needs a platform made with `simulated` trainees, which leaves the first studio to it."""

    def __init__(self, conn: Connection, dsn: str, world: World, *, whole: bool = False) -> None:
        """With `whole`, its sweeps cover the other studios too."""
        self._conn, self._dsn, self._world = conn, dsn, world
        self._swept = None if whole else [STUDIO]
        self._spotter, self._dice = Spotter(), Random(world.seed)

    def run(self, sweeps_a_day: int) -> Iterator[datetime]:
        """Yields the time after each sweep. The coaches look once a day."""
        conn, world = self._conn, self._world
        self._spotter.save_automations(
            conn, [{"studioId": STUDIO, "type": type} for type in SWITCHED_ON]
        )
        for number in range(world.days * sweeps_a_day):
            now = world.start + DAY * number / sweeps_a_day
            self._advance(now)
            self._sweep(now)
            yield now
            if number % sweeps_a_day == 0:
                self._let_coaches_look(now, DAY / sweeps_a_day / 2)
        self._advance(world.end)

    def _advance(self, now: datetime) -> None:
        with self._conn.transaction():
            self._set_clock(now)
            for change in self._world.advance(self._conn, now):
                if change.table == "form_responses":
                    self._spotter.form_filled(self._conn, STUDIO, change.id)

    def _sweep(self, now: datetime) -> None:
        # Forced, since `spotter run` may have been tried on an earlier demo's data.
        report = self._spotter.sweep(
            self._dsn, now=now, studio_ids=self._swept, force=True, connections=1
        )
        if report.failures:
            raise SpotterError(f"the simulated sweep at {now} failed: {report.failures[0]}")

    def _let_coaches_look(self, now: datetime, shift: timedelta) -> None:
        conn, spotter = self._conn, self._spotter
        with conn.transaction():
            for item in spotter.inbox(conn, STUDIO):
                # An item's own dice, so that its fate does not hang on what else was raised.
                throw = Random(f"{self._world.seed} {now - self._world.start} {_name(item)}")
                chance, until = throw.random(), now + throw.randint(2, 7) * DAY
                if chance >= _CLOSES + _SNOOZES:
                    continue
                self._set_clock(now + shift * throw.random())
                id, coach = item["id"], item["coach_id"]
                if chance < _CLOSES:
                    spotter.close_item(conn, STUDIO, id, actor=coach, note=throw.choice(_REMARKS))
                else:
                    spotter.snooze_item(conn, STUDIO, id, until, actor=coach)
            self._set_clock(now)
            clients = self._world.tables["clients"]
            present = [id for id, row in clients.items() if not row.get("deleted_at")]
            for coach in self._world.coach_ids:
                if self._dice.random() < _NOTES_A_DAY:
                    client = self._dice.choice(present)
                    spotter.add_item(conn, STUDIO, client, "Ask about the knee", actor=coach)

    def _set_clock(self, now: datetime) -> None:
        sql("demo/world#set_clock").run(self._conn, now=now.isoformat())


def _name(item: dict[str, object]) -> object:
    return item["auto_key"] or item["client_id"]
