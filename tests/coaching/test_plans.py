"""Speed, guarded by the rows that statements read, which a busy machine cannot disturb."""

from functools import partial

import pytest

from spotter.app.demo.platform import make_platform
from spotter.app.install import migrate
from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import sweep_held
from spotter.coaching.transaction import Database
from testbed import hosts
from tests.support.platform import NOW, ago

HUGE = 5000
MESSAGE = {"id": "say", "type": "message", "body": "Hi"}
ROWS_READ = """SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace::regnamespace::text ~ '^(spotter|pg_temp)'"""
# Leaves out the index entries of dead rows, which no vacuum is sure to remove.
LIVE_ROWS_READ = """SELECT sum(pg_stat_get_xact_tuples_fetched(oid))
        + sum(pg_stat_get_xact_tuples_returned(oid)) FILTER (WHERE relkind = 'r')
    FROM pg_class WHERE relnamespace = 'spotter_private'::regnamespace"""


def rows_read(conn, work, count=ROWS_READ):
    with conn.transaction():
        (before,) = conn.execute(count).fetchone()
        work()
        return conn.execute(count).fetchone()[0] - before


def test_a_list_of_trainees_reads_their_studios_items_once(platform):
    """With no statistics, a look-up by trainee may take an index that lacks the trainee."""
    conn = platform.conn
    conn.execute("VACUUM ANALYZE spotter_private.items")
    platform.crowd(HUGE)
    platform.sweep()
    conn.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [NOW])

    def sweep():
        with Database(conn, now=NOW).writing(["s1"]) as tx:
            listed = Selection.trainees({"s1": [f"c{n}" for n in range(1, 301)]})
            assert sweep_held(tx, listed, tx.library.item_types).total.closed == 300

    assert rows_read(conn, sweep) < 20 * HUGE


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


def test_a_trainees_lists_and_what_is_under_way_read_no_other_history(platform):
    conn, spotter = platform.conn, platform.spotter
    platform.crowd(1000)
    platform.configure("INACTIVE", flow={"nodes": [MESSAGE, {"id": "call", "type": "task"}]})
    conn.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [ago(7.2)])
    platform.sweep()
    spotter.close_items(conn, "s1", "INACTIVE")
    assert spotter.cancel_messages(conn) == 1000
    conn.execute("ANALYZE spotter_private.items, spotter_private.outbox, spotter_private.runs")
    trainee = {"client_id": "c77"}
    for listing, filters, length in [
        (spotter.inbox, {**trainee, "statuses": "DONE"}, 1),
        (spotter.messages, trainee, 1),
        (spotter.messages, {"retrying": True}, 0),
        (spotter.flow_runs, trainee, 1),
        (spotter.flow_runs, {"status": "running"}, 0),
    ]:
        page = partial(listing, conn, "s1", limit=50, **filters)
        assert len(page()) == length
        assert rows_read(conn, page, LIVE_ROWS_READ) < 50, (listing, filters)


def test_a_source_that_finds_its_studio_by_a_join_is_not_read_whole_for_each_studio(conn):
    make_platform(conn, studios=200, trainees=3000, seed=1, now=NOW, days=1)
    conn.execute("""
        INSERT INTO spotter_source.client_coaches (studio_id, client_id, coach_id)
        SELECT studio_id, client.id, coach.id
        FROM spotter_source.clients AS client JOIN spotter_source.coaches AS coach USING (studio_id)
        ON CONFLICT DO NOTHING;
        ALTER SCHEMA spotter_source RENAME TO demo""")
    hosts.create(conn, "prisma")
    hosts.fill(conn, "prisma")
    migrate(conn, hosts.overrides("prisma"))
    conn.execute("ANALYZE")
    (links,) = conn.execute('SELECT count(*) FROM "ClientCoach"').fetchone()
    studios = [id for (id,) in conn.execute('SELECT id FROM "Studio"')]

    def sweep():
        with Database(conn, now=NOW).writing(studios) as tx:
            assert sweep_held(tx, Selection(studios), tx.library.item_types).total.raised

    read = """SELECT pg_stat_get_xact_tuples_returned('"ClientCoach"'::regclass)
        + pg_stat_get_xact_tuples_returned('"ClientCoach_pkey"'::regclass)"""
    assert links <= rows_read(conn, sweep, read) < 10 * links
