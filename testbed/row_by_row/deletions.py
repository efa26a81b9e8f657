"""Closing all that belongs to a trainee or studio that is deleted, or has long been missing."""

from datetime import datetime, timedelta
from typing import Any

RESTORE = timedelta(hours=48)

Trainee = tuple[str, str]

_NOT_THERE = """
    SELECT t.studio_id, t.client_id,
        s.deleted_at IS NOT NULL OR c.deleted_at IS NOT NULL AS deleted
    FROM (
        SELECT studio_id, client_id FROM row_by_row.items WHERE resolved_at IS NULL
        UNION ALL SELECT * FROM unnest(%s::text[], %s::text[])
    ) t
    LEFT JOIN spotter_source.studios s ON s.id = t.studio_id
    LEFT JOIN spotter_source.clients c ON c.studio_id = t.studio_id AND c.id = t.client_id
    WHERE s.id IS NULL OR c.id IS NULL OR s.deleted_at IS NOT NULL OR c.deleted_at IS NOT NULL"""
_CLOSE = """UPDATE row_by_row.items
    SET status = 'DONE', snoozed_until = NULL, resolved_at = %s, resolved_by = 'auto',
        resolution = 'deleted'
    WHERE resolved_at IS NULL
        AND (studio_id, client_id) IN (SELECT * FROM unnest(%s::text[], %s::text[]))"""


class Deletions:
    def __init__(self, db: Any) -> None:
        self._db = db
        self._missing_since: dict[Trainee, datetime] = {}

    def close_items(self, now: datetime) -> None:
        """The 48 hours run from the first sweep that leaves a missing trainee's item live."""
        before, self._missing_since, gone = self._missing_since, {}, set()
        for row in self._db.execute(_NOT_THERE, _columns(before)):
            trainee = row.studio_id, row.client_id
            if trainee in before or not row.deleted:
                self._missing_since[trainee] = before.get(trainee, now)
            if row.deleted or now - self._missing_since[trainee] >= RESTORE:
                gone.add(trainee)
        if gone:
            self._db.execute(_CLOSE, [now, *_columns(gone)])


def _columns(trainees: Any) -> list[list[str]]:
    return [[studio for studio, _ in trainees], [client for _, client in trainees]]
