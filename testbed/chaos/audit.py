"""What must hold once the work has settled. Each check sets what is due against what is there."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spotter.db.connection import Connection
from testbed.row_by_row.sweep import RowByRow

_BUSY = """
    SELECT 'events', count(*) FROM spotter_private.pending_events
    UNION ALL SELECT task_identifier, count(*) FROM spotter.tasks
        WHERE status IN ('queued', 'running') GROUP BY 1
    UNION ALL SELECT 'notes', count(*) FROM spotter_private.notes
    UNION ALL SELECT 'runs', count(*) FROM spotter.flow_runs WHERE status = 'running'
    UNION ALL SELECT 'item webhooks', count(*) FROM spotter_private.item_webhooks
    UNION ALL SELECT 'messages', count(*) FROM spotter.messages WHERE status = 'pending'"""

_RESPONSES = "spotter_source.form_responses WHERE id LIKE 'chaos%'"
_FLOW_STUDIOS = "(SELECT studio_id FROM spotter_private.automations WHERE flow IS NOT NULL)"
_FROZEN_OUT = "SELECT entity FROM spotter_private.runs WHERE note LIKE '%not active'"
_OPEN = "SELECT studio_id, type, entity, block, owner_ids::text FROM {} WHERE status = 'OPEN'"

# name: (the rows that are due, the rows that are there)
_CHECKS = {
    "one event for each commit": (
        "SELECT number FROM public.committed",
        "SELECT (data -> 'number')::int FROM spotter.events WHERE emitter_id = 'chaos'",
    ),
    "one task for each event": (
        "SELECT id::text FROM spotter.events WHERE emitter_id = 'chaos' OR data ? 'studioId'",
        """SELECT invocation #>> '{invokeContext,eventId}' FROM spotter.tasks
        WHERE invocation ->> 'kind' = 'event'""",
    ),
    "one child for each chain": (
        "SELECT id::text FROM spotter.tasks WHERE task_identifier IN ('first', 'second')",
        """SELECT invocation #>> '{invokeContext,parentTask,id}' FROM spotter.tasks
        WHERE invocation ->> 'kind' = 'task_complete_child'""",
    ),
    "each task has its handler's outcome": (
        """SELECT task, CASE WHEN task <> 'first' OR number % 11 <> 0 THEN number END
        FROM public.committed, unnest('{first,second,third}'::text[]) AS task""",
        "SELECT task_identifier, result::int FROM spotter.tasks WHERE owner_id = 'chaos'",
    ),
    "the open items are the model's": (
        _OPEN.format("row_by_row.items"),
        _OPEN.format("spotter.inbox") + " AND type NOT LIKE 'FORM%'",
    ),
    "one item for each response, and one for each low rating": (
        f"""SELECT studio_id, 'FORM_FILLED', id FROM {_RESPONSES} AND id NOT IN ({_FROZEN_OUT})
        UNION ALL SELECT studio_id, 'FORM_RATING_BELOW', id FROM {_RESPONSES}
            AND (answers -> 'week')::int < 3""",
        "SELECT studio_id, type, entity FROM spotter.inbox WHERE type LIKE 'FORM%'",
    ),
    "one run for each response in flow mode": (
        f"""SELECT studio_id, id,
            CASE WHEN id IN ({_FROZEN_OUT}) THEN 'cancelled' ELSE 'completed' END
        FROM {_RESPONSES} AND studio_id IN {_FLOW_STUDIOS}""",
        "SELECT studio_id, entity, status FROM spotter_private.runs WHERE type = 'FORM_FILLED'",
    ),
    "one item for each completed run, down the right branch": (
        """SELECT studio_id,
            entity_key || CASE WHEN client_id LIKE '%1' THEN ':fx:call' ELSE ':fx:write' END
        FROM spotter.flow_runs WHERE status = 'completed'""",
        "SELECT studio_id, auto_key FROM spotter.inbox WHERE node IS NOT NULL",
    ),
    "one message for each item that notifies, and for each step of a run": (
        """SELECT studio_id, type, entity, 'notice' FROM spotter.inbox
        WHERE node IS NULL AND type IN ('INACTIVE', 'FORM_FILLED', 'FORM_RATING_BELOW')
        UNION ALL SELECT studio_id, type, entity, 'train' FROM spotter.inbox
            WHERE type = 'NO_WORKOUT' AND block = 1
        UNION ALL SELECT studio_id, type, entity, 'hello' FROM spotter_private.runs
        UNION ALL SELECT studio_id, type, entity, 'goodbye' FROM spotter_private.runs
            WHERE status = 'completed'""",
        "SELECT studio_id, type, entity, body FROM spotter_private.outbox",
    ),
    "each message is sent, unless its trainee came back, was frozen or has had enough": (
        """SELECT id FROM spotter.messages
        WHERE status <> 'dropped' OR note !~ CASE
            WHEN trigger_type LIKE 'FORM%' THEN 'not active'
            ELSE 'not active|no longer matches|later episode|daily cap|same text'
        END""",
        "SELECT id FROM spotter.messages WHERE status = 'sent'",
    ),
}

_COUNTS = {
    "commits": "public.committed",
    "events": "spotter.events",
    "tasks": "spotter.tasks",
    "child tasks": "spotter.tasks WHERE invocation ->> 'kind' = 'task_complete_child'",
    "tasks that lost a lease": "spotter.tasks WHERE system_log::text LIKE '%LEASE_LOST%'",
    "sweeps": "spotter_private.sweeps",
    "items": "spotter.inbox WHERE source = 'auto'",
    "open items": "spotter.inbox WHERE status = 'OPEN'",
    "items of a later episode": "spotter.inbox WHERE episode > 1",
    "runs": "spotter.flow_runs",
    "cancelled runs": "spotter.flow_runs WHERE status = 'cancelled'",
    "messages": "spotter.messages",
    "messages over a cap": "spotter.messages WHERE note LIKE '% cap %'",
    "sent messages": "spotter.messages WHERE status = 'sent'",
}

Delivery = dict[str, str]


def unfinished(conn: Connection) -> dict[str, int]:
    return {name: count for name, count in conn.execute(_BUSY) if count}


def counts(conn: Connection) -> dict[str, int]:
    return {
        name: _rows(conn, f"SELECT count(*) FROM {rows}")[0][0] for name, rows in _COUNTS.items()
    }


def ask_the_model(conn: Connection, dsn: str) -> None:
    """Have it sweep the sources as they now stand, from nothing, at the time of the last sweep."""
    [(now,)] = _rows(conn, "SELECT max(as_of) FROM spotter_private.sweeps")
    model = RowByRow(dsn)
    with model.db:
        # When each return was noticed is history, which the sources no longer show.
        model.db.execute(
            """INSERT INTO row_by_row.absences
            SELECT studio_id, client_id, away, returned_at FROM spotter_private.absences"""
        )
        model.sweep(now)


def problems(conn: Connection, acknowledged: set[int], accepted: list[Delivery]) -> Iterator[str]:
    for name, (due, there) in _CHECKS.items():
        yield from _compare(name, _rows(conn, due), _rows(conn, there))

    failed = """SELECT task_identifier, error ->> 'message' FROM spotter.tasks
        WHERE owner_id = 'core' AND status = 'failed'"""
    for (task, error), count in Counter(_rows(conn, failed)).items():
        yield f"the engine's task {task} failed {count} times: {error}"

    committed = {number for (number,) in _rows(conn, "SELECT number FROM public.committed")}
    yield from _compare("each acknowledged commit is kept", acknowledged, acknowledged & committed)

    # One that arrived just before a crash may be dropped before its next try.
    messages = "SELECT id::text, studio_id, client_id, body FROM spotter.messages WHERE status = "
    dropped = set(_rows(conn, messages + "'dropped'"))
    yield from _compare(
        "each sent message arrived, under its own id",
        _rows(conn, messages + "'sent'"),
        {(m["id"], m["studioId"], m["clientId"], m["body"]) for m in accepted} - dropped,
    )


def _rows(conn: Connection, query: str) -> list[Any]:
    return conn.execute(query).fetchall()


def _compare(name: str, due: Iterable[Any], there: Iterable[Any]) -> Iterator[str]:
    wanted, found = Counter(due), Counter(there)
    if not wanted:
        yield f"{name}: there was nothing to check"
    for fault, rows in (("missing", wanted - found), ("too many", found - wanted)):
        if rows:
            yield f"{name}: {rows.total()} {fault}, such as {list(rows)[:3]}"
