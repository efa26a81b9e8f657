"""Each how-to, followed on a small demo."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from spotter import Spotter
from spotter.app.demo.platform import make_platform
from spotter.db.connection import connect
from testbed.frameworks import django_database, sqlalchemy_engine
from tests.support.docs import DOCS, blocks
from tests.support.platform import Platform, ago
from tests.support.serving import SECRET

# What each page must print, apart from the output that it shows.
PRINTS = {
    "automations": "INACTIVE",
    "change-a-rule": "0 failed",
    "console": "https://spotter.example.com/console/sign-in#token=",
    "deploy": "Dry run of",
    "http-api": '"nextCursor"',
    "inbox": "Inactive",
    "live-inbox": "CREATE TRIGGER",
    "steer-messages": "Saturday",
    "trainees": "Broken wrist",
    "upgrade": "Faults: 0",
}
WITH_OWN_TEST = {"apps", "backend", "event-rule", "roles", "senders", "switch-over"}
IN_OTHER_FOLDERS = {"core-tasks", "own-schema"}  # tests/core_tasks and tests/adoption.


@pytest.fixture(scope="module")
def demo(new_database):
    with new_database() as dsn:
        with connect(dsn) as conn:
            make_platform(conn, studios=1, trainees=40, seed=1, now=datetime.now(UTC), days=7)
            name = conn.info.dbname
        Spotter().sweep(dsn)
        yield name


@pytest.fixture
def dsn(new_database, demo):
    with new_database(demo) as address:
        yield address


def keys(conn, type):
    return [item["auto_key"] for item in Spotter.inbox(conn, "demo1", type=type)]


def test_every_how_to_is_followed():
    pages = {page.stem for page in (DOCS / "how-to").iterdir()}
    assert pages == PRINTS.keys() | WITH_OWN_TEST | IN_OTHER_FOLDERS


@pytest.mark.parametrize("page", PRINTS)
def test_a_how_to(reader, page):
    reader.export(SPOTTER_API_SECRET=SECRET)
    assert PRINTS[page] in reader.follow(f"how-to/{page}.md")


def test_apps(reader, conn):
    reader.follow("how-to/apps.md")
    sent = Spotter.list_tasks(conn, task="notify_coach", status="succeeded")
    notices = {task["task_log"][0]["message"] for task in sent}
    assert {"Dan moved 3 kg", "Gil moved 4 kg", "Your report is half done"} < notices
    waiting = Spotter.list_tasks(conn, status="queued")
    assert {"text": "Ask how Gil is doing"} in [task["data"] for task in waiting]
    assert Spotter.list_tasks(conn, status="failed") == []


def test_backend(reader, conn, dsn):
    Spotter().save_automations(conn, {"studioId": "demo1", "type": "FORM_FEEDBACK_SENT"})
    with django_database(dsn), sqlalchemy_engine(dsn) as engine:
        reader.names["engine"] = engine
        assert "Form filled in\n" in reader.follow("how-to/backend.md")
    assert keys(conn, "FORM_FEEDBACK_SENT") == ["FORM_FEEDBACK_SENT:r1"]

    with django_database(dsn, **reader.names["REUSE"]):
        reader.names["before_the_tests"]()
        reader.names["after_each_test"]()
    assert Spotter.count_items(conn, "demo1") == 0


def test_event_rule(reader, conn, dsn):
    reader.follow("how-to/event-rule.md")
    with Path("overrides/catalogue.toml").open("a") as catalogue:
        catalogue.write('measure = "number"\nthreshold = 100')
    spotter = Spotter("overrides")
    spotter.migrate(dsn)
    for entity, evidence in (("light", {"kg": 99}), ("heavy", {"kg": 100}), ("unknown", None)):
        spotter.raise_event(conn, "demo1", "PERSONAL_RECORD", "c1", entity, evidence)
    assert {*keys(conn, "PERSONAL_RECORD")} == {"PERSONAL_RECORD:heavy", "PERSONAL_RECORD:set-1"}


def test_roles(reader, conn, new_role):
    """Its SQL makes the role that tests/adoption runs as."""
    for role in ("dashboard", "web"):
        new_role(role)
    assert "GRANT" in reader.follow("how-to/roles.md", ["sh"])
    may = """SELECT has_table_privilege(role, 'spotter.inbox', 'SELECT'),
        has_table_privilege(role, 'spotter.tasks', 'SELECT')
        FROM unnest('{dashboard,web}'::name[]) AS role"""
    assert conn.execute(may).fetchall() == [(True, False)] * 2


def test_senders(reader, conn, dsn):
    platform = Platform(conn, dsn)
    platform.set_clock(datetime.now(UTC))
    platform.add("form_responses", "r1", studio_id="demo1", form_template_id="check-in")
    platform.configure("FORM_FILLED", "demo1", notify=True, notifyBody="Thanks")
    platform.spotter.form_filled(conn, "demo1", "r1")
    assert "demo1 c1 Thanks" in reader.follow("how-to/senders.md")


def test_switch_over(reader, platform):
    for client in ("c1", "c2", "c3"):
        platform.add("clients", client, last_seen_at=ago(20))
    reader.follow("how-to/switch-over.md")
    assert platform.spotter.count_items(platform.conn, "s1") == 1


@pytest.mark.parametrize(("workouts", "task"), [([20], "owner"), ([20, 10], "coach")])
def test_the_flow_ends_as_the_page_says(new_database, workouts, task):
    with new_database() as dsn, connect(dsn) as conn:
        platform = Platform(conn, dsn)
        platform.studio()
        platform.add("clients", "c1")
        platform.add("programs", updated_at=ago(25))
        flow = json.loads(blocks("how-to/automations.md", "json")[-1]) | {"studioId": "s1"}
        assert platform.configure(**flow).warnings == []
        platform.add("workout_logs", completed_at=ago(workouts[0]))
        platform.sweep(ago(17))  # The run starts as soon as the threshold has passed.
        platform.add("workout_logs", completed_at=ago(workouts[-1]))
        platform.drain(ago(6))
        assert platform.open_keys() == [f"NO_WORKOUT:c1:fx:{task}"]
