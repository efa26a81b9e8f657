"""The manual's examples run."""

import json
import shlex
import shutil

import pytest

from spotter.db.templates import SQL_ROOT
from testbed.frameworks import django_database, sqlalchemy_engine
from tests.support.docs import blocks
from tests.support.platform import ago


@pytest.fixture
def demo(platform):
    platform.studio("demo1")
    for table, id in [("clients", "c1"), ("form_assignments", "a1"), ("subscriptions", "sub1")]:
        columns = {"form_template_id": "check-in"} if table == "form_assignments" else {}
        platform.add(table, id, studio_id="demo1", **columns)
    platform.add("form_templates", "check-in", studio_id="demo1")
    return platform


@pytest.mark.parametrize("page", ["sweep.md", "settings.md", "tuning.md", "messages.md"])
def test_commands_and_queries(page, demo, cli, tmp_path):
    (tmp_path / "settings.json").write_text(blocks("settings.md", "json")[0])
    for name, text in zip(("miss-you", "policy"), blocks("messages.md", "json"), strict=True):
        (tmp_path / f"{name}.json").write_text(text)
    shutil.copy(SQL_ROOT / "matchers/inactive.sql", tmp_path / "candidate.sql")
    demo.sweep()
    for line in "".join(blocks(page, "sh")).splitlines():
        assert cli(*shlex.split(line)[1:], cwd=tmp_path).stdout
    for query in blocks(page, "sql"):
        assert demo.rows(query)


@pytest.mark.parametrize(("workouts", "task"), [([20], "owner"), ([20, 10], "coach")])
def test_the_flow(demo, workouts, task):
    demo.add("programs", studio_id="demo1", updated_at=ago(25))
    flow = json.loads(blocks("settings.md", "json")[1])
    assert demo.spotter.save_automations(demo.conn, flow).warnings == []
    demo.add("workout_logs", studio_id="demo1", completed_at=ago(workouts[0]))
    demo.sweep(ago(17))  # The run starts as soon as the threshold has passed.
    demo.add("workout_logs", studio_id="demo1", completed_at=ago(workouts[-1]))
    demo.drain(ago(6))
    assert demo.open_keys() == [f"NO_WORKOUT:c1:fx:{task}"]


def test_the_back_end_examples(demo, dsn, capsys):
    for type in ("FORM_FEEDBACK_SENT", "FORM_SENT", "SUBSCRIPTION_ASSIGNED"):
        demo.configure(type, "demo1", notify=type != "FORM_SENT", notifyBody="Hello")
    with django_database(dsn), sqlalchemy_engine(dsn) as engine:
        names = {"dsn": dsn, "engine": engine}
        for example in [*blocks("backend.md", "python"), *blocks("delivery.md", "python")]:
            exec(example, names)
    assert demo.open_keys() == ["FORM_FEEDBACK_SENT:r1", "FORM_FILLED:r1", "FORM_SENT:a1"]

    demo.conn.execute(*blocks("backend.md", "sql"))
    demo.drain(sender=names["send"])
    assert demo.open_keys("SUBSCRIPTION_ASSIGNED") == ["SUBSCRIPTION_ASSIGNED:sub1:fx:t0"]
    printed = capsys.readouterr().out
    assert "demo1 c1 Hello" in printed and "Form filled in\n" in printed

    with django_database(dsn, **names["REUSE"]):
        names["before_the_tests"]()
        names["after_each_test"]()
    assert demo.items() == []
