"""Another version of Spotter meets a database that this one migrated."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from spotter import SpotterError
from spotter.app.install import migrate
from spotter.db import schema
from spotter.db.connection import connect
from spotter.db.privileges import change_levels
from testbed.processes import eventually, wait_for_blocked
from testbed.versions import OtherVersion
from tests.support.dumps import pg_dump
from tests.support.platform import ago, write_overrides

# Changes whenever a definition is written again, even with the same text.
DEFINITIONS = """
    SELECT oid::regproc::text, xmin::text FROM pg_proc
    WHERE pronamespace::regnamespace::text ~ 'spotter'
    UNION ALL SELECT ev_class::regclass::text, xmin::text FROM pg_rewrite
    UNION ALL SELECT tgname, xmin::text FROM pg_trigger WHERE NOT tgisinternal"""
BADGE = "CREATE OR REPLACE VIEW spotter.badges AS SELECT {} FROM spotter.inbox;\n"
COUNT = "CREATE OR REPLACE FUNCTION spotter.badge_count() RETURNS {} LANGUAGE sql RETURN {};\n"


@pytest.fixture
def other(tmp_path):
    return OtherVersion(tmp_path / "other")


@pytest.fixture
def its(other, cli):
    """Runs a command of the other version."""
    return lambda *arguments, **options: cli(*arguments, env=other.environment, **options)


@pytest.mark.parametrize("path", ["matchers/inactive.sql", "catalogue.toml"])
def test_two_versions_never_write_with_different_shipped_sql(platform, other, its, path):
    platform.add("clients", "c1", last_seen_at=ago(10))
    other.append(path, "\n")
    assert "other SQL" in its("sweep", code=1).stderr
    its("migrate")
    with pytest.raises(SpotterError, match="other SQL"):
        platform.sweep()
    assert platform.spotter.client_changed(platform.conn, "s1", "c1").queued
    assert platform.items() == []


def test_older_code_cannot_migrate_back_unless_told_to(conn, cli, other, its):
    other.write("routines/90_badges.sql", BADGE.format("id"))
    its("migrate")
    assert "--downgrade" in cli("migrate", code=1).stderr
    conn.execute("SELECT FROM spotter.badges")
    cli("migrate", "--downgrade")
    schema.require_current(conn)
    assert conn.execute("SELECT to_regclass('spotter.badges')").fetchone() == (None,)
    its("migrate")


def test_a_lower_release_is_older_even_if_the_database_never_had_it(cli, tmp_path):
    older = OtherVersion(tmp_path, release="0.0.9")
    older.append("matchers/inactive.sql", "\n")
    assert "this is 0.0.9" in cli("migrate", env=older.environment, code=1).stderr


def test_migrate_touches_only_what_changed(conn, dsn, other, its):
    before = set(conn.execute(DEFINITIONS))
    migrate(conn)
    other.replace("routines/20_helpers.sql", "-1e12 AND 1e12", "-1e13 AND 1e13")
    other.replace("routines/22_coaching_views.sql", "CREATE", "-- A new comment.\nCREATE")
    with connect(dsn) as reader, reader.transaction():
        reader.execute("SELECT FROM spotter.inbox, spotter.tasks, spotter.events")
        its("migrate", "--wait", 0)
    assert [name for name, _ in set(conn.execute(DEFINITIONS)) - before] == ["spotter.sane"]


def test_migrate_lets_readers_pass_while_it_waits_and_says_for_whom(conn, dsn, cli, other):
    other.widen_the_inbox()
    with connect(dsn) as forgotten:
        with forgotten.transaction():
            forgotten.execute("SELECT FROM spotter.inbox")
            child = cli.start("migrate", env=other.environment)
            said = child.stderr.readline()
            assert f"process {forgotten.info.backend_pid}" in said and "spotter.inbox" in said
            waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
            conn.execute("SET lock_timeout = '2s'")
            eventually(lambda: conn.execute(waiting).fetchone() == (1,))
            conn.execute("SELECT FROM spotter.inbox")
        assert child.wait(30) == 0
    conn.execute("SELECT colour FROM spotter.inbox")


def test_migrate_waits_for_a_writer_of_the_old_version_and_can_give_up(platform, other, its):
    platform.add("clients", "c1", last_seen_at=ago(10))
    other.append("matchers/inactive.sql", "\n")
    with platform.conn.transaction():
        assert platform.spotter.client_changed(platform.conn, "s1", "c1").raised
        assert "gave up" in its("migrate", "--wait", 0, code=1).stderr
    schema.require_current(platform.conn)


def test_a_refused_upgrade_changes_nothing(conn, dsn, other, its, tmp_path):
    other.widen_the_inbox()
    write_overrides(tmp_path / "sql", sources__clients="SELECT * FROM nowhere")
    before = pg_dump(dsn, "--schema-only")
    assert "nowhere" in its("migrate", "--sql-dir", tmp_path / "sql", code=1).stderr
    assert pg_dump(dsn, "--schema-only") == before
    schema.require_current(conn)


def test_a_hosts_views_and_grants_survive_new_columns_and_arguments(platform, new_role, other, its):
    conn = platform.conn
    platform.add("clients", "c1")
    web, narrow = new_role("web"), new_role("narrow")
    change_levels(conn, "web", add=["inbox"])
    conn.execute("""
        CREATE VIEW public.todo AS SELECT * FROM spotter.inbox;
        GRANT USAGE ON SCHEMA spotter TO narrow;
        GRANT EXECUTE ON FUNCTION spotter.close_item TO narrow""")
    id = platform.spotter.add_item(conn, "s1", "c1", "Call")["id"]
    other.widen_the_inbox()
    its("migrate")
    for dsn in (web, narrow):
        with psycopg.connect(dsn) as caller:
            query = "SELECT status, colour FROM spotter.close_item('s1', %s)"
            assert caller.execute(query, [id]).fetchone() == ("DONE", None)
    assert conn.execute("SELECT status FROM public.todo").fetchall() == [("DONE",)]


def test_what_cannot_be_replaced_is_remade_with_its_grants_and_dependents(
    conn, new_role, other, its
):
    counting = COUNT.format("bigint", "(SELECT count(id) FROM spotter.badges)")
    other.write("routines/90_badges.sql", BADGE.format("id, title, detail") + counting)
    its("migrate")
    new_role("web")
    conn.execute("""
        GRANT USAGE ON SCHEMA spotter TO web;
        GRANT SELECT (title, detail) ON spotter.badges TO web WITH GRANT OPTION""")
    other.write("routines/90_badges.sql", BADGE.format("title, id") + counting)
    its("migrate")
    assert conn.execute("SELECT spotter.badge_count()").fetchone() == (0,)
    may = "SELECT has_column_privilege('web', 'spotter.badges', %s, %s)"
    assert conn.execute(may, ["title", "SELECT WITH GRANT OPTION"]).fetchone() == (True,)
    assert conn.execute(may, ["id", "SELECT"]).fetchone() == (False,)

    other.write("routines/90_badges.sql", COUNT.format("text", "'none'"))
    conn.execute("""
        CREATE VIEW public.mine AS SELECT title FROM spotter.badges;
        CREATE TABLE public.tallies (n bigint DEFAULT spotter.badge_count())""")
    refusal = its("migrate", code=1).stderr
    assert "view mine" in refusal and "tallies" in refusal
    conn.execute("DROP VIEW public.mine; DROP TABLE public.tallies")
    its("migrate")
    assert conn.execute("SELECT spotter.badge_count()").fetchone() == ("none",)


def test_migrate_restores_a_routine_that_was_dropped_by_hand(conn, dsn):
    before = pg_dump(dsn, "--schema-only")
    conn.execute("DROP VIEW spotter.inbox CASCADE; DROP TRIGGER announce ON spotter_private.queue")
    migrate(conn)
    assert pg_dump(dsn, "--schema-only") == before


def test_every_table_has_a_replica_identity(conn):
    conn.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    tables = conn.execute("SELECT schemaname, tablename FROM pg_publication_tables").fetchall()
    assert ("spotter_private", "queue") in tables
    for table in tables:
        conn.execute("DELETE FROM {}.{} WHERE random() > 1".format(*table))


def test_a_call_that_is_under_way_outlives_its_function(platform, dsn, cli, other):
    conn = platform.conn
    platform.add("clients", "c1")
    id = platform.spotter.add_item(conn, "s1", "c1", "Call")["id"]
    other.widen_the_inbox()
    # It has found the function, but waits for the gate before it calls it.
    query = """SELECT (spotter.close_item('s1' || pg_advisory_xact_lock(1)::text, %s)).status"""
    with psycopg.connect(dsn) as caller, ThreadPoolExecutor(1) as pool:
        conn.execute("SELECT pg_advisory_lock(1)")
        call = pool.submit(caller.execute, query, [id])
        wait_for_blocked(conn)
        child = cli.start("migrate", env=other.environment)
        eventually(lambda: schema.installed(conn).version > schema.version())
        conn.execute("SELECT pg_advisory_unlock(1)")
        assert call.result().fetchone() == ("DONE",)
    assert child.wait(30) == 0
    assert conn.execute("SELECT FROM pg_proc WHERE proname = 'close_item'").rowcount == 1


def test_writers_that_never_pause_do_not_starve_migrate(conn, dsn, other, its):
    done = threading.Event()

    def write(offset):
        with psycopg.connect(dsn) as writer:
            time.sleep(offset)
            while not done.is_set():
                writer.execute("SELECT pg_sleep(0.7) FROM spotter_private.installation")
                writer.commit()

    other.append("matchers/inactive.sql", "\n")
    with ThreadPoolExecutor(3) as pool:
        pool.map(write, (0, 0.23, 0.46))
        try:
            its("migrate", "--wait", 20)
        finally:
            done.set()


@pytest.mark.parametrize(
    "page",
    [
        "SELECT count(*) FROM spotter.inbox",
        "SELECT count(*) FROM spotter.tasks; SELECT count(*) FROM spotter.inbox",
    ],
)
def test_a_site_that_queues_behind_a_slow_migration_does_not_starve_it(dsn, other, its, page):
    """Such a page holds one thing that the upgrade alters, while it waits for another."""
    other.widen_the_inbox()
    other.write(
        "migrations/8000_slow.sql",
        "ALTER TABLE spotter_private.items ADD COLUMN size text;\nSELECT pg_sleep(0.9);\n",
    )
    done = threading.Event()

    def serve():
        with psycopg.connect(dsn, autocommit=True) as site:
            while not done.wait(0.02):
                site.execute(page, prepare=False)

    with ThreadPoolExecutor() as pool:
        site = pool.submit(serve)
        try:
            its("migrate", "--wait", 10)
        finally:
            done.set()
        site.result()
