"""The example schemas, through the same scenario as the shipped tables, and through the docs."""

import shutil
from contextlib import contextmanager
from datetime import timedelta

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from spotter import Spotter
from spotter.app.demo.platform import make_platform
from spotter.app.install import migrate
from spotter.coaching.library import Library
from spotter.db.connection import connect
from spotter.db.privileges import change_levels
from spotter.tuning.doctor.checkup import index_script
from testbed import hosts
from tests.support.docs import blocks
from tests.support.platform import NOW

LATER = NOW + timedelta(days=1)

FORMS = """
    INSERT INTO form_responses (studio_id, id, client_id, form_template_id, answers, submitted_at)
    VALUES ('demo1', 'response1', 'c1', 'check-in', '{"week": 1}', '2026-06-10Z');
    INSERT INTO form_assignments (studio_id, id, client_id, form_template_id, due_at)
    VALUES ('demo1', 'assignment1', 'c1', 'check-in', '2026-06-10Z');
    UPDATE clients SET status = 'ACTIVE', deleted_at = NULL, last_seen_at = '2026-05-01Z',
        birth_date = '1990-06-10', coach_id = 'coach1'
    WHERE id = 'c1';
    UPDATE subscriptions SET ends_at = '2026-06-08Z' WHERE client_id ~ '^c.7$';
    INSERT INTO workout_logs (studio_id, id, client_id, completed_at)
    SELECT studio_id, id || '-' || n, id, '2026-05-25Z'::timestamptz - n * interval '24 hours'
    FROM clients, generate_series(1, 30) AS n WHERE id ~ '^c.8$';
    UPDATE technique_videos SET status = 'PENDING' WHERE studio_id = 'demo2';
"""
A_DAY_PASSES = """
    UPDATE clients SET last_seen_at = '2026-06-11Z' WHERE id ~ '[23]$';
    UPDATE clients SET coach_id = 'coach2' WHERE id ~ '[45]$';
    UPDATE clients SET status = 'FROZEN' WHERE id ~ '6$';
    UPDATE coaches SET active = FALSE WHERE id = 'coach3';
    UPDATE technique_videos SET status = 'REVIEWED' WHERE id ~ '[0-4]$';
"""
EVERY_KIND_OF_WRITE = {
    "django": """UPDATE auth_user SET is_active = NOT is_active WHERE id % 3 = 0;
        UPDATE gym_studio SET time_zone = 'Asia/Tokyo';
        DELETE FROM gym_membercoach; DELETE FROM gym_video""",
    "prisma": """UPDATE "Coach" SET "isActive" = NOT "isActive" WHERE "id" ~ '3$';
        UPDATE "Studio" SET "timezone" = 'Asia/Tokyo';
        DELETE FROM "ClientCoach"; DELETE FROM "TechniqueVideo" """,
}
OPEN_INACTIVE = "SELECT id FROM spotter.inbox WHERE type = 'INACTIVE' AND status = 'OPEN'"
SWITCHED_ON = (
    *("CALORIE_UNDER", "CALORIE_OVER", "AEROBIC_MISSED", "NEW_CLIENT_IN_PLAN", "FORM_SENT"),
    *("FORM_RATING_BELOW", "FORM_FEEDBACK_SENT", "SUBSCRIPTION_ASSIGNED"),
    *("PLAN_EXPIRED", "TRAINING_DROPPED"),
)


@pytest.fixture(scope="module")
def grants():
    return blocks("how-to/roles.md", "sql")


@contextmanager
def engine_role(admin, dsn, grants):
    """The role of the docs, in a session whose zone is far from UTC."""
    admin.execute(grants[0].replace("platform", admin.info.dbname))
    try:
        admin.execute("ALTER ROLE spotter SET TimeZone = 'Pacific/Auckland'")
        yield make_conninfo(dsn, user="spotter")
    finally:
        admin.execute("DROP OWNED BY spotter CASCADE; DROP ROLE spotter")


def scenario(dsn, name, change):
    """The inbox after each step. `change` runs SQL on the platform's data."""
    spotter = Spotter(name and hosts.overrides(name))
    studio, client = hosts.host_id(name, "demo1"), hosts.host_id(name, "c1")
    with connect(dsn) as conn:
        conn.execute("SELECT set_config('spotter.now', %s, false)", [NOW.isoformat()])
        settings = [
            {"studioId": hosts.host_id(name, f"demo{n}"), "type": type}
            for n in (1, 2, 3)
            for type in SWITCHED_ON
        ]
        change(FORMS)
        spotter.save_automations(conn, settings)
        assert not spotter.sweep(dsn, now=NOW).failures
        yield hosts.inbox(conn)

        for event, id in (
            (spotter.form_filled, "response1"),
            (spotter.form_feedback_sent, "response1"),
            (spotter.form_sent, "assignment1"),
            (spotter.subscription_assigned, "sub1-0"),
        ):
            assert len(event(conn, studio, hosts.host_id(name, id))) > 0
        change("UPDATE clients SET coach_id = 'coach2' WHERE id = 'c1'")
        assert spotter.coaches_changed(conn, studio, client).reassigned
        change("UPDATE clients SET last_seen_at = '2026-06-10Z' WHERE id = 'c1'")
        assert spotter.client_changed(conn, studio, client).closed
        yield hosts.inbox(conn)

        change(A_DAY_PASSES)
        total = spotter.sweep(dsn, now=LATER, batch_size=150).total
        assert total.raised and total.closed and total.reassigned and not total.failed
        yield hosts.inbox(conn)


def demo_platform(conn):
    make_platform(conn, studios=3, trainees=400, seed=1, now=NOW, days=14)


@pytest.fixture(scope="module")
def on_shipped_tables(new_database):
    with new_database() as dsn, connect(dsn) as conn:
        demo_platform(conn)
        conn.execute("SET search_path = spotter_source")
        return list(scenario(dsn, None, conn.execute))


def test_the_scenario_raises_every_type(on_shipped_tables):
    raised = {key.split()[1].split(":")[0] for key in on_shipped_tables[-1]}
    assert raised == set(Library.load(None).triggers)


@pytest.mark.parametrize("name", hosts.NAMES)
def test_an_example_gives_the_inbox_of_the_shipped_tables(
    name, conn, dsn, grants, on_shipped_tables
):
    demo_platform(conn)
    conn.execute("ALTER SCHEMA spotter_source RENAME TO demo")
    conn.execute("DROP SCHEMA spotter, spotter_private, spotter_migrations CASCADE")
    conn.execute("SET search_path = public, demo")
    hosts.create(conn, name)

    def change(statements):
        conn.execute(statements)
        hosts.fill(conn, name)

    with engine_role(conn, dsn, grants) as engine_dsn:
        for statement in index_script(engine_dsn, hosts.overrides(name)):
            conn.execute(statement)
        with connect(engine_dsn) as engine:
            migrate(engine, hosts.overrides(name))
            table = {"prisma": '"Client"', "django": "gym_member"}[name]
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                engine.execute(f"DELETE FROM {table}")
        assert list(scenario(engine_dsn, name, change)) == on_shipped_tables

        conn.execute((hosts.EXAMPLES / name / "live-inbox.sql").read_text())
        change("""UPDATE clients SET last_seen_at = '2026-06-11Z'""")
        conn.execute(EVERY_KIND_OF_WRITE[name])
        Spotter().drain(engine_dsn, now=LATER)
        assert conn.execute(OPEN_INACTIVE).fetchall() == []
        assert Spotter().sweep(engine_dsn, now=LATER).quiet


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("prisma", [("INACTIVE:c1", ["k2"]), ("PLAN_EXPIRING:c2", ["k1"])]),
        ("django", [("INACTIVE:1", ["2"]), ("PLAN_EXPIRING:2", ["1"])]),
    ],
)
def test_the_docs_lead_from_nothing_to_a_sweep(name, expected, empty_dsn, grants, reader):
    starting, in_force = blocks("how-to/own-schema.md", "sh")
    with connect(empty_dsn) as owner:
        hosts.create(owner, name)
        owner.execute((hosts.EXAMPLES / name / "sample.sql").read_text())
        with engine_role(owner, empty_dsn, grants) as engine_dsn:
            reader.export(SPOTTER_DSN=engine_dsn, OWNER_DSN=empty_dsn)
            reader.shell(starting)
            shutil.copytree(hosts.overrides(name), "overrides", dirs_exist_ok=True)
            assert reader.shell(in_force).endswith("Faults: 0. Warnings: 0.\n")
            items = "SELECT auto_key, owner_ids FROM spotter.inbox ORDER BY auto_key"
            assert owner.execute(items).fetchall() == expected


def test_the_docs_grants_are_enough_for_an_application(empty_dsn, grants):
    folder = hosts.overrides("prisma")
    with connect(empty_dsn) as owner:
        hosts.create(owner, "prisma")
        owner.execute((folder.parent / "sample.sql").read_text())
        with engine_role(owner, empty_dsn, grants) as engine_dsn, connect(engine_dsn) as engine:
            migrate(engine, folder)
            with owner.transaction(force_rollback=True):
                owner.execute("CREATE ROLE app")
                change_levels(owner, "app", add=["inbox"])
                owner.execute("SET ROLE app")
                owner.execute("SELECT spotter.client_changed('s1', 'c1')")
                assert owner.execute("SELECT * FROM spotter.inbox").fetchall() == []

                owner.execute("SELECT spotter.add_item('s1', 'c1', 'Call')")

                owner.execute("RESET ROLE")
                change_levels(owner, "app", add=["python"])
                owner.execute(f"RESET ROLE; {grants[1]} SET ROLE app")
                (item,) = Spotter(folder).client_changed(owner, "s1", "c1")
                assert Spotter(folder).close_item(owner, "s1", item["id"])["status"] == "DONE"


def test_odd_json_in_a_prisma_program_fails_no_trigger(conn, dsn):
    hosts.create(conn, "prisma")
    conn.execute((hosts.EXAMPLES / "prisma" / "sample.sql").read_text())
    migrate(conn, hosts.overrides("prisma"))
    conn.execute("""
        INSERT INTO "Program" VALUES
            ('p1', 's1', 'c1', 'TRAINING', 'ACTIVE', NULL,
                '{"workoutsPerWeek": 1e30, "cardio": {"minutes": "lots"}}', '2020-01-01'),
            ('p2', 's1', 'c1', 'NUTRITION', 'ACTIVE', NULL, '{"dailyKcal": ["2k"]}', '2020-01-01'),
            ('p3', 's1', 'c2', 'NUTRITION', 'ACTIVE', NULL, '{"dailyKcal": 7}', '2020-01-01')
    """)
    spotter = Spotter(hosts.overrides("prisma"))
    spotter.save_automations(conn, [{"studioId": "s1", "type": type} for type in SWITCHED_ON])
    report = spotter.sweep(dsn)
    assert not report.failures
    assert report.steps["NUTRITION_PLAN_STALE"].raised == 2
