"""What happens on the synthetic platform between two sweeps."""

from datetime import datetime

from spotter.db.connection import Connection

_CLOSE = """
    UPDATE {table} SET status = 'DONE', resolved_at = %(now)s, resolved_by = 'coach'
    WHERE status = 'OPEN' AND created_at > %(now)s - interval '1 hour'
        AND abs(hashtext(studio_id || auto_key) %% 100) < 60"""

# The rates are those of the platform's past: three meals a day, and 3.3 workouts a week.
_AN_HOUR = """
    WITH trainees AS (
        SELECT
            studio_id, id, last_seen_at > %(end)s - interval '2 days' AS regular,
            %(end)s - interval '1 hour' * (hashtextextended(id, %(seed)s) & 1023) / 1024 AS at,
            (hashtextextended(id, %(seed)s + 1) & 65535) / 65536::float8 AS dice
        FROM spotter_source.clients WHERE deleted_at IS NULL
    ),
    visitors AS MATERIALIZED (
        SELECT * FROM trainees WHERE dice < CASE WHEN regular THEN 0.15 ELSE 0.002 END
    ),
    visits AS (
        UPDATE spotter_source.clients AS client SET last_seen_at = visitors.at FROM visitors
        WHERE (client.studio_id, client.id) = (visitors.studio_id, visitors.id)
    ),
    enrolled AS MATERIALIZED (
        SELECT visitors.*, program.type, program.daily_kcal[1] AS kcal
        FROM visitors JOIN spotter_source.programs AS program
            ON (program.studio_id, program.client_id) = (visitors.studio_id, visitors.id)
        WHERE program.status = 'ACTIVE'
    ),
    meals AS (
        INSERT INTO spotter_source.meal_logs (studio_id, id, client_id, calories, consumed_at)
        SELECT studio_id, id || '@' || %(seed)s, id, round(kcal / 3 * (0.65 + 5.6 * dice)), at
        FROM enrolled WHERE type = 'NUTRITION' AND dice < 3 / 24.0 ORDER BY at
    )
    INSERT INTO spotter_source.workout_logs (studio_id, id, client_id, label, completed_at)
    SELECT studio_id, id || '@' || %(seed)s, id, 'A', at
    FROM enrolled WHERE type = 'TRAINING' AND dice < 3.3 / 168 ORDER BY at"""


def coaches_close_new_items(conn: Connection, table: str, now: datetime) -> None:
    """Of the items that the last sweep raised, the same 60% in any table."""
    conn.execute(_CLOSE.format(table=table), {"now": now})


def an_hour_passes(conn: Connection, end: datetime) -> None:
    """15% of the regulars visit, most with a meal or a workout. So do 0.2% of the lapsed."""
    conn.execute(_AN_HOUR, {"end": end, "seed": int(end.timestamp())})
