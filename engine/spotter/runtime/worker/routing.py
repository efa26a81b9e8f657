"""Turning events and due schedules into tasks, a batch in each transaction."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime import schedules
from spotter.runtime.payloads import Json, batches, timestamp
from spotter.runtime.reactions import Reaction, as_list, compiled_trigger, invocation_scope
from spotter.runtime.registry import CORE
from spotter.runtime.worker import logs
from spotter.runtime.worker.options import Options

_BATCH = 1000


class Router:
    def __init__(self, options: Options) -> None:
        self.floor = 0
        self.cursor = 0
        """Where the last full batch ended. It goes back to the floor often, for late commits."""
        self.handled = 0
        self._options = options

    def route_events(self, conn: Connection) -> bool:
        """Handle one batch. False if there was none, having looked from the floor."""
        resumed, after, self.cursor = self.cursor > 0, self.cursor or self.floor, 0
        if not sql("runtime/events#has_pending").value(conn, after_id=after):
            return resumed
        with self._adding_tasks(conn) as tasks:
            events = sql("runtime/events#take").rows(
                conn, after_id=after, most=_BATCH, now=self._options.now
            )
            reactions = _reactions(conn, events)
            for event in events:
                if matching := reactions.get((event.emitter_id, event.event_identifier)):
                    tasks += _event_tasks(event, matching)
        self.handled += len(events)
        if len(events) == _BATCH:
            self.cursor = max(event.id for event in events)
        return bool(events) or resumed

    def fire_schedules(self, conn: Connection) -> None:
        """The row lock and the move to the next bucket make each bucket fire once."""
        with self._adding_tasks(conn) as tasks:
            due = sql("runtime/events#due_schedules").rows(conn, now=self._options.now)
            following = []
            for trigger in due:
                reaction = compiled_trigger(trigger.owner_id, trigger.definition)
                config = reaction.definition["config"]
                bucket = schedules.latest_bucket(config, trigger.next_bucket, trigger.now)
                following.append(schedules.next_bucket(config, trigger.now))
                context = {
                    "timestampBucket": timestamp(bucket),
                    "triggerKey": reaction.definition["triggerKey"],
                    "config": config,
                }
                invocation = {"kind": "schedule", "invokeContext": context}
                if trigger.skipped:
                    logs.info(
                        "bucket skipped: the last one's task is unfinished",
                        app=trigger.owner_id,
                        trigger=context["triggerKey"],
                    )
                elif fields := reaction.evaluate(invocation_scope(invocation)):
                    tasks.append(reaction.task(fields, invocation, 1))
            if due:
                ids = [trigger.id for trigger in due]
                sql("runtime/events#advance_schedules").run(conn, ids=ids, buckets=following)

    @contextmanager
    def _adding_tasks(self, conn: Connection) -> Iterator[list[str]]:
        tasks: list[str] = []
        with conn.transaction():
            limit = int(max(self._options.lease, 10) * 1000)
            sql("runtime/worker#limit_idle_transaction").run(conn, milliseconds=limit)
            yield tasks
            for batch in filter(None, batches(tasks)):
                sql("runtime/tasks#add").run(conn, tasks=as_list(batch), now=self._options.now)


def _reactions(conn: Connection, events: list[Any]) -> dict[tuple[str, str], list[Reaction]]:
    """The triggers that hear each (emitter, identifier)."""
    heard = {(event.emitter_id == CORE, event.event_identifier) for event in events}
    names = [f"core:{name}" if is_core else name for is_core, name in heard]
    reactions = defaultdict(list)
    for owner, name, definition in sql("runtime/events#triggers").rows(conn, identifiers=names):
        prefix, _, identifier = name.rpartition(":")
        reactions[prefix or owner, identifier].append(compiled_trigger(owner, definition))
    return reactions


def _event_tasks(event: Any, reactions: list[Reaction]) -> Iterator[str]:
    event_id, depth, emitter, identifier, data, user, folder, key, created_at = event
    scope: dict[str, Any] = {}
    for reaction in reactions:
        if reaction.reads_scope and not scope:
            scope["event"] = {
                "id": event_id,
                "eventIdentifier": identifier,
                "emitterId": emitter,
                "data": json.loads(data),
                "createdAt": created_at,
                "targetUserId": user,
                "targetLocationFolderId": folder,
                "targetLocationObjectKey": key,
            }
        if not (fields := reaction.evaluate(scope)):
            continue
        context = {
            "eventId": event_id,
            "emitterId": emitter,
            "eventIdentifier": identifier,
            "eventData": Json(data),
        }
        if trigger_key := reaction.definition.get("triggerKey"):
            context["triggerKey"] = trigger_key
        if (user, folder, key) != (None, None, None):
            fields["targets"] = {"userId": user, "folderId": folder, "objectKey": key}
            location = _present(folderId=folder, objectKey=key) or None
            context |= _present(targetUserId=user, targetLocation=location)
        yield reaction.task(fields, {"kind": "event", "invokeContext": context}, depth + 1)


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
