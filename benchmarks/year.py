"""Gives the synthetic platform a year's past, stored in time order as a live platform's is."""

from spotter.db.connection import Connection

ITEMS_A_YEAR = 18

_ITEMS = """
INSERT INTO spotter_private.items (
    studio_id, client_id, type, entity, block, episode, auto_key, created_at, anchor, resolved_at,
    status, resolved_by, resolution, priority, assignee_mode, assignee_coach_ids, owner_ids,
    title, detail, evidence
)
SELECT
    studio_id, id, type, entity, 0, n, type || ':' || entity || ':e' || n, at, at,
    least(at + interval '1 hour' * (1 + luck %% 96), %(now)s),
    'DONE', CASE WHEN luck %% 3 > 0 THEN 'coach' ELSE 'auto' END,
    CASE WHEN luck %% 3 = 0 THEN 'recovered' END, 1 + luck %% 3, 'RESPONSIBLE', '{}',
    ARRAY[coalesce(coach_id, 'coach1')],
    'An earlier item', 'Has not opened the app since June 1, 2025.', '{"days": 7}'
FROM spotter_source.clients,
    generate_series(1, %(items)s) AS n,
    LATERAL (SELECT hashtext(id || '/' || n) & 1073741823 AS luck OFFSET 0) AS thrown,
    LATERAL (
        SELECT
            (%(types)s::text[])[1 + luck / 7 %% cardinality(%(types)s::text[])] AS type,
            %(now)s - interval '1 hour' * ((%(items)s - n) * 8760 / %(items)s
                + 1 + luck / 97 %% (8760 / %(items)s)) AS at
    ) AS chosen,
    LATERAL (SELECT CASE WHEN type = 'FORM_FILLED' THEN id || '-' || n ELSE id END AS entity) AS own
ORDER BY at, studio_id
"""
_HISTORY = """
INSERT INTO spotter_private.item_history (studio_id, item_id, at, change, actor)
SELECT studio_id, id, resolved_at, 'closed', CASE WHEN resolved_by = 'coach' THEN owner_ids[1] END
FROM spotter_private.items WHERE resolved_at IS NOT NULL
"""
_MESSAGES = """
INSERT INTO spotter_private.outbox (
    studio_id, client_id, type, entity, block, episode, recheck, body, status, attempts,
    created_at, send_after, expires_at, finished_at
)
SELECT
    studio_id, client_id, type, entity, 0, episode, TRUE, 'We miss you. Is everything all right?',
    CASE WHEN id % 40000 = 0 THEN 'failed' ELSE 'sent' END, 1,
    created_at, created_at, resolved_at, created_at
FROM spotter_private.items WHERE resolved_at IS NOT NULL AND id % 4 = 0
"""
_RUNS = """
INSERT INTO spotter_private.runs (
    studio_id, client_id, type, entity, episode, entity_key, status, anchor, started_at, finished_at
)
SELECT studio_id, client_id, type, entity, episode, auto_key, 'completed', anchor, created_at,
    resolved_at
FROM spotter_private.items WHERE resolved_at IS NOT NULL AND id % 10 = 0
"""
_SWEEPS = """
INSERT INTO spotter_private.sweeps (started_at, finished_at, as_of, whole, steps, failures)
SELECT started_at, finished_at, as_of - hours * interval '1 hour', whole, steps, failures
FROM spotter_private.sweeps, generate_series(90 * 24, 1, -1) AS hours
"""
_TYPES = ["INACTIVE", "NO_WORKOUT", "PLAN_EXPIRING", "TRAINING_PLAN_STALE", "FORM_FILLED"]


def add_closed_items(conn: Connection, now: object) -> None:
    """Call it before the first sweep."""
    with conn.transaction():
        conn.execute("SET LOCAL statement_timeout = 0; SET LOCAL work_mem = '1GB'")
        conn.execute(_ITEMS, {"now": now, "items": ITEMS_A_YEAR, "types": _TYPES})


def add_what_they_left(conn: Connection) -> None:
    """Each item's closing, a message for one in four, and a flow run for one in ten."""
    for statement in (_HISTORY, _MESSAGES, _RUNS):
        conn.execute(statement)


def repeat_sweep(conn: Connection) -> None:
    """Fills the 90 days of the sweeps' log with copies of the one that has run."""
    conn.execute(_SWEEPS)
