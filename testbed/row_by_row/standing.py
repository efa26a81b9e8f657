"""What is remembered about a studio's trainees: who is away, who came back, who is muted."""

from collections import defaultdict
from datetime import datetime
from typing import Any

ABSENCES = """CREATE TABLE IF NOT EXISTS row_by_row.absences (
    studio_id text, client_id text, away boolean NOT NULL, returned_at timestamptz,
    PRIMARY KEY (studio_id, client_id))"""


class Standing:
    """Making one notices who has gone away or come back since the last."""

    def __init__(self, db: Any, studio_id: str, now: datetime) -> None:
        self._now = now
        self._returned = self._notice_returns(db, studio_id)
        self._mutes = defaultdict(list)
        for mute in db.execute(
            "SELECT client_id, types, messages_only, until FROM spotter.mutes WHERE studio_id = %s",
            [studio_id],
        ):
            self._mutes[mute.client_id].append(mute)

    def is_muted(self, client_id: str, type: str) -> bool:
        return any(self._lasts(m) and not m.messages_only for m in self._mutes_of(client_id, type))

    def takes_messages(self, client_id: str, type: str) -> bool:
        return not any(map(self._lasts, self._mutes_of(client_id, type)))

    def resumed_at(self, client_id: str, type: str) -> datetime | None:
        if client_id not in self._mutes:
            return self._returned.get(client_id)
        mutes = self._mutes_of(client_id, type)
        ends = [m.until for m in mutes if not m.messages_only and not self._lasts(m)]
        return max(filter(None, [self._returned.get(client_id), *ends]), default=None)

    def _mutes_of(self, client_id: str, type: str) -> list[Any]:
        return [m for m in self._mutes.get(client_id, ()) if m.types is None or type in m.types]

    def _lasts(self, mute: Any) -> bool:
        return mute.until is None or mute.until > self._now

    def _notice_returns(self, db: Any, studio_id: str) -> dict[str, datetime | None]:
        trainees = db.execute(
            """SELECT c.id, c.status <> 'ACTIVE' AS away, a.away AS was_away, a.returned_at
            FROM spotter_source.clients c
            LEFT JOIN row_by_row.absences a ON a.studio_id = %(id)s AND a.client_id = c.id
            WHERE c.studio_id = %(id)s AND c.deleted_at IS NULL
                AND (c.status <> 'ACTIVE' OR a.away IS NOT NULL)""",
            {"id": studio_id},
        ).fetchall()
        returned = {
            c.id: self._now if c.was_away and not c.away else c.returned_at for c in trainees
        }
        if changed := [c for c in trainees if c.away != c.was_away]:
            db.execute(
                """INSERT INTO row_by_row.absences
                SELECT %s, * FROM unnest(%s::text[], %s::boolean[], %s::timestamptz[])
                ON CONFLICT (studio_id, client_id)
                DO UPDATE SET away = excluded.away, returned_at = excluded.returned_at""",
                [
                    studio_id,
                    [c.id for c in changed],
                    [c.away for c in changed],
                    [returned[c.id] for c in changed],
                ],
            )
        return returned
