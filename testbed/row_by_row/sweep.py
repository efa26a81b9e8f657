"""The row-by-row sweep. It writes to its own copy of the items table, with the same indexes."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import psycopg
from psycopg.rows import namedtuple_row

from testbed.row_by_row.deletions import Deletions
from testbed.row_by_row.matching import Match, escaped, is_later, matches
from testbed.row_by_row.messages import Outbox
from testbed.row_by_row.resolutions import resolutions
from testbed.row_by_row.rules import DEFAULTS, Rule, effective_rules
from testbed.row_by_row.standing import ABSENCES, Standing

CHUNK = 500

_OPEN = {"status": "OPEN", "resolved_at": None, "resolved_by": None, "resolution": None}
_CLOSED = {"status": "DONE", "snoozed_until": None, "resolved_by": "auto"}


def chunks(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))


class RowByRow:
    def __init__(self, dsn: str) -> None:
        self.db = psycopg.connect(
            dsn, autocommit=True, row_factory=namedtuple_row, prepare_threshold=0
        )
        self.db.execute("SET jit = off")
        self.db.execute("CREATE SCHEMA IF NOT EXISTS row_by_row")
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS row_by_row.items (LIKE spotter_private.items INCLUDING ALL)"
        )
        self.db.execute(ABSENCES)
        self._deletions = Deletions(self.db)
        self.outbox = Outbox(self.db)

    def sweep(self, now: datetime) -> None:
        studios = (
            "SELECT id, timezone FROM spotter_source.studios WHERE deleted_at IS NULL ORDER BY id"
        )
        for studio in self.db.execute(studios).fetchall():
            self._sweep_studio(studio, now)
        self.outbox.deliver()
        self._deletions.close_items(now)
        self.db.execute(
            """UPDATE row_by_row.items SET status = 'OPEN', snoozed_until = NULL
            WHERE snoozed_until <= %s""",
            [now],
        )

    def _sweep_studio(self, studio: Any, now: datetime) -> None:
        stored = self._all(
            "SELECT type, document FROM spotter_private.automations WHERE studio_id = %s", studio.id
        )
        self._coaches = self._all(
            """SELECT id, is_owner FROM spotter_source.coaches
            WHERE studio_id = %s AND active ORDER BY created_at, id""",
            studio.id,
        )
        self._active = {coach.id for coach in self._coaches}
        self._told: set[tuple[str, str]] = set()
        for rule in effective_rules(studio, dict(stored), now, Standing(self.db, studio.id, now)):
            self._apply(rule)

    def _apply(self, rule: Rule) -> None:
        live = self._all(
            """SELECT id, client_id, entity, anchor, owner_ids, pinned_coach_ids,
                NOT kept_open AND coalesce(snoozed_until <= %s, TRUE) AS closable
            FROM row_by_row.items
            WHERE studio_id = %s AND type = %s AND block = %s AND resolved_at IS NULL""",
            rule.now,
            rule.studio.id,
            rule.type,
            rule.block,
        )
        self._sync_owners(rule, live)
        if not rule.enabled:
            return
        found = list(matches(self.db, rule))
        for chunk in chunks(found):
            self._raise(rule, chunk)
        if rule.type != "NEW_CLIENT_IN_PLAN":
            matched = {match.entity for match in found}
            self._close(rule, [i for i in live if i.closable and i.entity not in matched])

    def _sync_owners(self, rule: Rule, live: list[Any]) -> None:
        for chunk in chunks(live):
            trainers = self._trainers(rule, [item.client_id for item in chunk])
            for item in (item for item in chunk if item.client_id in trainers):
                owners = self._owners(rule, trainers[item.client_id], item.pinned_coach_ids)
                if owners != item.owner_ids:
                    self._update(rule, [item.id], owner_ids=owners)

    def _trainers(self, rule: Rule, client_ids: list[str]) -> dict[str, list[str]]:
        query = """
            SELECT c.id, c.coach_id || ARRAY(
                SELECT coach_id FROM spotter_source.client_coaches
                WHERE studio_id = c.studio_id AND client_id = c.id ORDER BY assigned_at, coach_id)
            FROM spotter_source.clients c
            WHERE c.studio_id = %s AND c.id = ANY(%s) AND c.deleted_at IS NULL"""
        return dict(self._all(query, rule.studio.id, client_ids))

    def _owners(
        self, rule: Rule, trainers: list[str], pinned: list[str] | None = None
    ) -> list[str]:
        extra = rule.settings.get("assigneeCoachIds", [])
        by_rule = {"RESPONSIBLE": trainers + extra, "SPECIFIC": extra, "OWNER": []}
        for wanted in (pinned or [], by_rule[rule.settings.get("assigneeMode", "RESPONSIBLE")]):
            if owners := [coach for coach in dict.fromkeys(wanted) if coach in self._active]:
                return owners
        return [coach.id for coach in self._coaches if coach.is_owner]

    def _raise(self, rule: Rule, found: list[Match]) -> None:
        history = self._all(
            """SELECT id, client_id, entity, episode, anchor, created_at, resolved_by,
                pinned_coach_ids, described_anchor
            FROM row_by_row.items
            WHERE studio_id = %s AND type = %s AND block = %s AND entity = ANY(%s)
            ORDER BY episode""",
            rule.studio.id,
            rule.type,
            rule.block,
            [match.entity for match in found],
        )
        latest = {item.entity: item for item in history}
        starting = []
        for match in found:
            item = latest.get(match.entity)
            later = (
                item and rule.type != "NEW_CLIENT_IN_PLAN" and is_later(match.anchor, item.anchor)
            )
            if item and item.resolved_by is None:
                self._follow(rule, item, match, later)
            elif not match.raisable:
                continue
            elif item is None:
                starting.append((match, 1, None))
            elif later:
                cooled_at = item.created_at + rule.cooldown if rule.cooldown else None
                if rule.now >= (cooled_at or rule.now) and rule.settings.get("repeat") != "once":
                    starting.append((match, item.episode + 1, cooled_at))
            elif item.resolved_by in ("auto", "settings"):
                self._update(rule, [item.id], **_OPEN, **self._subject(rule, item, match))
        if starting:
            self._insert(rule, starting)

    def _follow(self, rule: Rule, item: Any, match: Match, later: bool) -> None:
        """Keeps a live item true to its match. Its anchor only ever moves later."""
        told = item.described_anchor
        moved = is_later(match.anchor, told) or is_later(told, match.anchor)
        if later or moved or match.client.id != item.client_id:
            anchor = match.anchor if later else item.anchor
            self._update(rule, [item.id], anchor=anchor, **self._subject(rule, item, match))

    def _subject(self, rule: Rule, item: Any, match: Match) -> dict[str, Any]:
        """The columns that say whom and what an item is about."""
        columns = {"evidence": json.dumps(match.evidence), "detail": _detail(match)}
        columns["described_anchor"] = match.anchor
        if item.resolved_by or match.client.id != item.client_id:
            trainers = self._trainers(rule, [match.client.id])[match.client.id]
            columns["client_id"] = match.client.id
            columns["owner_ids"] = self._owners(rule, trainers, item.pinned_coach_ids)
        return columns

    def _insert(self, rule: Rule, starting: list[tuple[Match, int, datetime | None]]) -> None:
        trainers = self._trainers(rule, [match.client.id for match, *_ in starting])
        rows = []
        for match, episode, cooled_at in starting:
            entity = match.entity if rule.type == "NEW_CLIENT_IN_PLAN" else escaped(match.entity)
            key = (
                f"{rule.type}:{entity}"
                + f":e{episode}" * (episode > 1)
                + f":t{rule.block}" * (rule.block > 0)
            )
            rows.append(
                {
                    "client_id": match.client.id,
                    "entity": match.entity,
                    "episode": episode,
                    "auto_key": key,
                    "anchor": match.anchor.isoformat(),
                    "evidence": match.evidence,
                    "detail": _detail(match),
                    "owner_ids": self._owners(rule, trainers[match.client.id]),
                }
            )
            if rule.message and (rule.type, match.entity) not in self._told:
                self._told.add((rule.type, match.entity))
                self.outbox.write(rule, match, rule.message, cooled_at)
        self.db.execute(
            """INSERT INTO row_by_row.items (
                client_id, entity, episode, auto_key, anchor, evidence, detail, owner_ids,
                studio_id, type, block, title, priority, created_at,
                assignee_mode, assignee_coach_ids, described_anchor)
            SELECT client_id, entity, episode, auto_key, anchor, evidence, detail, owner_ids,
                %s, %s, %s, %s, %s, %s, '', '{}', anchor
            FROM jsonb_populate_recordset(NULL::row_by_row.items, %s)
            ON CONFLICT (studio_id, auto_key) DO NOTHING""",
            [
                rule.studio.id,
                rule.type,
                rule.block,
                rule.type,
                DEFAULTS[rule.type][2],
                rule.now,
                json.dumps(rows),
            ],
        )

    def _close(self, rule: Rule, lapsed: list[Any]) -> None:
        for chunk in chunks(lapsed):
            reasons = resolutions(self.db, rule, chunk)
            for reason in set(reasons.values()):
                ids = [id for id in reasons if reasons[id] == reason]
                self._update(rule, ids, **_CLOSED, resolved_at=rule.now, resolution=reason)

    def _update(self, rule: Rule, ids: list[int], **columns: Any) -> None:
        changes = ", ".join(f"{name} = %s" for name in columns)
        self.db.execute(
            f"""UPDATE row_by_row.items SET {changes}
            WHERE studio_id = %s AND id = ANY(%s::bigint[])""",
            [*columns.values(), rule.studio.id, ids],
        )

    def _all(self, query: str, *values: Any) -> list[Any]:
        return self.db.execute(query, values).fetchall()


def _detail(match: Match) -> str:
    return f"Since {match.anchor:%F}."
