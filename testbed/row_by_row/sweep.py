"""The row-by-row sweep. It writes to its own copy of the items table, with the same indexes."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import psycopg
from psycopg.rows import namedtuple_row

from testbed.row_by_row.matching import Match, escaped, matches
from testbed.row_by_row.rules import DEFAULTS, Rule, effective_rules

CHUNK = 500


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
        self.messages: list[tuple[str, str, str]] = []

    def sweep(self, now: datetime) -> None:
        studios = (
            "SELECT id, timezone FROM spotter_source.studios WHERE deleted_at IS NULL ORDER BY id"
        )
        for studio in self.db.execute(studios).fetchall():
            self._sweep_studio(studio, now)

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
        self.db.execute(
            """UPDATE row_by_row.items SET status = 'OPEN', snoozed_until = NULL
            WHERE studio_id = %s AND snoozed_until <= %s""",
            [studio.id, now],
        )
        for rule in effective_rules(studio, dict(stored), now):
            live = self._all(
                """SELECT id, client_id, entity, status, kept_open, owner_ids, pinned_coach_ids
                FROM row_by_row.items
                WHERE studio_id = %s AND type = %s AND block = %s AND resolved_at IS NULL""",
                studio.id,
                rule.type,
                rule.block,
            )
            self._sync_owners(rule, live)
            if rule.enabled:
                for chunk in chunks(list(matches(self.db, rule))):
                    self._raise(rule, chunk)
                if rule.type != "NEW_CLIENT_IN_PLAN":
                    self._close(
                        rule,
                        [item for item in live if item.status == "OPEN" and not item.kept_open],
                    )

    def _sync_owners(self, rule: Rule, live: list[Any]) -> None:
        for chunk in chunks(live):
            trainers = self._trainers(rule, [item.client_id for item in chunk])
            for item in chunk:
                owners = self._owners(rule, trainers[item.client_id], item.pinned_coach_ids)
                if owners != item.owner_ids:
                    self._update(rule, [item.id], "owner_ids = %s", owners)

    def _trainers(self, rule: Rule, client_ids: list[str]) -> dict[str, list[str]]:
        query = """
            SELECT c.id, c.coach_id || ARRAY(
                SELECT coach_id FROM spotter_source.client_coaches
                WHERE studio_id = c.studio_id AND client_id = c.id ORDER BY assigned_at, coach_id)
            FROM spotter_source.clients c WHERE c.studio_id = %s AND c.id = ANY(%s)"""
        return defaultdict(list, self._all(query, rule.studio.id, client_ids) if client_ids else [])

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
            """SELECT id, entity, episode, anchor, resolved_by, pinned_coach_ids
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
        for match in (match for match in found if match.raisable):
            item = latest.get(match.entity)
            later = item and rule.type != "NEW_CLIENT_IN_PLAN" and match.anchor > item.anchor
            if item is None:
                starting.append((match, 1))
            elif later and item.resolved_by is None:
                self._update(rule, [item.id], "anchor = %s", match.anchor)
            elif later and rule.settings.get("repeat") != "once":
                starting.append((match, item.episode + 1))
            elif not later and item.resolved_by in ("auto", "settings"):
                trainers = self._trainers(rule, [match.client.id])[match.client.id]
                change = "status = 'OPEN', resolved_at = NULL, resolved_by = NULL, owner_ids = %s"
                self._update(
                    rule, [item.id], change, self._owners(rule, trainers, item.pinned_coach_ids)
                )
        if starting:
            self._insert(rule, starting)

    def _insert(self, rule: Rule, starting: list[tuple[Match, int]]) -> None:
        trainers = self._trainers(rule, [match.client.id for match, _ in starting])
        rows = []
        for match, episode in starting:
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
                    "detail": f"Since {match.anchor:%F}.",
                    "owner_ids": self._owners(rule, trainers[match.client.id]),
                }
            )
            if rule.message and (rule.type, match.entity) not in self._told:
                self._told.add((rule.type, match.entity))
                body = rule.message.replace("{first name}", match.client.first_name)
                self.messages.append((rule.studio.id, match.client.id, body))
        self.db.execute(
            """INSERT INTO row_by_row.items (
                client_id, entity, episode, auto_key, anchor, evidence, detail, owner_ids,
                studio_id, type, block, title, priority, created_at,
                assignee_mode, assignee_coach_ids)
            SELECT client_id, entity, episode, auto_key, anchor, evidence, detail, owner_ids,
                %s, %s, %s, %s, %s, %s, '', '{}'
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

    def _close(self, rule: Rule, open_items: list[Any]) -> None:
        for chunk in chunks(open_items):
            still = {
                match.entity for match in matches(self.db, rule, [item.client_id for item in chunk])
            }
            if lapsed := [item.id for item in chunk if item.entity not in still]:
                self._update(
                    rule,
                    lapsed,
                    "status = 'DONE', resolved_by = 'auto', resolved_at = %s",
                    rule.now,
                )

    def _update(self, rule: Rule, ids: list[int], change: str, value: Any) -> None:
        query = (
            f"UPDATE row_by_row.items SET {change} WHERE studio_id = %s AND id = ANY(%s::bigint[])"
        )
        self.db.execute(query, [value, rule.studio.id, ids])

    def _all(self, query: str, *values: Any) -> list[Any]:
        return self.db.execute(query, values).fetchall()
