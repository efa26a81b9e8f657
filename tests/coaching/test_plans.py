"""Speed, guarded by the rows that statements read, which a busy machine cannot disturb."""

import pytest

from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.transaction import Database
from tests.support.platform import NOW

HUGE = 5000
ROWS_READ = """SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace::regnamespace::text ~ '^(spotter|pg_temp)'"""


def rows_read(conn, work):
    with conn.transaction():
        (before,) = conn.execute(ROWS_READ).fetchone()
        work()
        return conn.execute(ROWS_READ).fetchone()[0] - before


@pytest.mark.parametrize("statistics", ["none", "from before the huge studio"])
def test_rows_read_stay_in_proportion_with_generic_plans_forced(platform, statistics):
    conn, spotter = platform.conn, platform.spotter
    platform.crowd(20, studios=10)
    if statistics != "none":
        conn.execute("ANALYZE")
    conn.execute("SET plan_cache_mode = force_generic_plan")

    def sweep(studio):
        with Database(conn, now=NOW).writing([studio]) as tx:
            assert sweep_held(tx, Selection([studio]), tx.library.item_types).failures == []

    for n in range(1, 11):
        rows_read(conn, lambda n=n: sweep(f"gym{n}"))
    platform.crowd(HUGE)
    conn.execute("""
        INSERT INTO spotter_source.programs (studio_id, id, client_id, type)
        SELECT studio_id, id, id, 'TRAINING' FROM spotter_source.clients""")
    for _ in ("first sweep", "hourly sweep"):
        assert HUGE < rows_read(conn, lambda: sweep("s1")) < 100 * HUGE

    conn.execute("ANALYZE")
    assert rows_read(conn, lambda: spotter.client_changed(conn, "s1", "c77")) < 1000
