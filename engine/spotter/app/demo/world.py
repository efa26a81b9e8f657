"""A simulated studio: its people, and its source tables as they stand at each moment."""

import json
from collections import defaultdict, deque
from datetime import datetime

from markupsafe import Markup

from spotter.app.demo.lives import DAY, Change, Fate, Life, Row
from spotter.db.connection import Connection
from spotter.db.templates import sql

STUDIO, ZONE = "demo1", "Europe/London"

# Dealt out in turn, so that a small studio has some of each too.
_FATES: tuple[Fate, ...] = (
    *("stays", "joins", "freezes", "drifts", "deleted", "holidays", "erased", "leaves"),
    *("stays", "joins", "freezes", "stays", "holidays", "stays", "stays", "joins", "drifts"),
    *("stays", "freezes", "stays", "leaves", "stays", "joins", "stays", "holidays"),
    *("stays", "stays", "stays", "stays", "stays"),
)
_TRAINEES_PER_COACH = 40


class World:
    def __init__(self, *, trainees: int, days: int, seed: int, end: datetime) -> None:
        self.seed, self.days, self.start, self.end = seed, days, end - days * DAY, end
        self.coach_ids = [f"coach{n + 1}" for n in range(2 + trainees // _TRAINEES_PER_COACH)]
        lives = [
            Life(
                n + 1,
                _FATES[n % len(_FATES)],
                self.coach_ids[(n + n // len(_FATES)) % len(self.coach_ids)],
                seed=seed,
                start=self.start,
                days=days,
            )
            for n in range(trainees)
        ]
        self.lives = {life.id: life for life in lives}
        self.tables: dict[str, dict[str, Row]] = defaultdict(dict)
        changes = [*self._founding(), *(change for life in lives for change in life.changes)]
        self._to_come = deque(sorted(changes, key=lambda change: change.at))

    def advance(self, conn: Connection, now: datetime) -> list[Change]:
        """Makes and returns the changes that are due, in `tables` and in `spotter_source`."""
        due, touched = [], defaultdict[str, dict[str, None]](dict)
        while self._to_come and self._to_come[0].at <= now:
            due.append(change := self._to_come.popleft())
            rows = self.tables[change.table]
            if change.columns is None:
                del rows[change.id]
            else:
                rows.setdefault(change.id, {"studio_id": STUDIO, "id": change.id})
                rows[change.id].update(change.columns)
            touched[change.table][change.id] = None
        with conn.transaction():
            for table, ids in touched.items():
                kept = [self.tables[table][id] for id in ids if id in self.tables[table]]
                name = Markup(table)
                sql("demo/world#remove", table=name).run(conn, studio_id=STUDIO, ids=list(ids))
                sql("demo/world#add", table=name).run(conn, rows=json.dumps(kept, default=str))
        return due

    def _founding(self) -> list[Change]:
        at = self.start - 1000 * DAY
        changes = [
            Change(at, "studios", STUDIO, {"name": "Studio 1", "timezone": ZONE, "locale": "en"})
        ]
        for n, id in enumerate(self.coach_ids, 1):
            coach = {"name": f"Coach {n}", "is_owner": n == 1, "active": True, "created_at": at}
            changes.append(Change(at, "coaches", id, coach))
        return changes
