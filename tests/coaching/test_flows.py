from datetime import date

import psycopg
import pytest

from testbed.processes import eventually
from tests.support.platform import NOW, ago, ahead

HELLO = {"id": "hi", "type": "message", "body": "Hi {first name}"}
PAUSE = {"id": "pause", "type": "wait", "value": 2, "unit": "days"}
CALL = {"id": "call", "type": "task", "name": "Call them"}


def start(platform, *nodes, type="INACTIVE", **settings):
    platform.configure(type, flow={"nodes": list(nodes)}, **settings)
    return platform.sweep()


def places(platform):
    return [(run["status"], run["node"]) for run in platform.runs()]


def test_a_run_waits_then_branches(platform, cli):
    platform.add("clients", "c1", last_seen_at=ago(20))
    platform.add("clients", "c2", last_seen_at=ago(9))
    far = {
        "id": "far",
        "type": "branch",
        "condition": "evidence.days > 10 && client.id",
        "then": "call",
        "else": None,
    }
    total = start(platform, HELLO, PAUSE, far, CALL, messageOldLapses=True).total
    assert (total.runs, total.messages, total.raised) == (2, 2, 0)
    assert [run["node"] for run in cli.json("flows")] == ["pause", "pause"]

    platform.drain(ahead(2, seconds=-1))
    assert platform.items() == []
    platform.drain(ahead(2))
    assert [(item["auto_key"], item["title"]) for item in platform.items()] == [
        ("INACTIVE:c1:fx:call", "Call them")
    ]
    assert places(platform) == [("completed", None)] * 2
    assert platform.sweep(ahead(3)).total.runs == 0


def check(condition):
    return {"id": "check", "type": "branch", "condition": condition, "else": None}


def test_a_branch_reads_the_evidence_now_as_current(platform):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("clients", "c2", last_seen_at=ago(8))
    start(platform, PAUSE, check("current.days == 11 && evidence.days == 9"), CALL)
    platform.drain(ahead(2))
    assert platform.open_keys() == ["INACTIVE:c1:fx:call"]


@pytest.mark.parametrize("before", [[], [PAUSE | {"value": 0}]])
def test_a_preview_reads_current_as_the_sweep_does(platform, before):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("clients", "c2", last_seen_at=ago(8))
    nodes = [*before, check("current.days == 9"), CALL]
    settings = {"studioId": "s1", "type": "INACTIVE", "flow": {"nodes": nodes}}
    assert platform.spotter.preview(platform.conn, settings)["raised"] == 1
    assert start(platform, *nodes).total.raised == 1


def test_current_is_that_of_the_runs_own_event(platform):
    platform.add("clients", "c1")
    nodes = [PAUSE, check("current.startsOn != evidence.startsOn"), CALL]
    platform.configure("SUBSCRIPTION_ASSIGNED", flow={"nodes": nodes})
    for id in ("kept", "moved"):
        platform.add("subscriptions", id)
        platform.spotter.subscription_assigned(platform.conn, "s1", id)
    platform.change("subscriptions", "moved", starts_at=ahead(5))
    platform.drain(ahead(2))
    assert platform.open_keys() == ["SUBSCRIPTION_ASSIGNED:moved:fx:call"]


def test_task_nodes_choose_their_owners_and_follow_a_save(platform):
    platform.crowd(1)
    tasks = [
        {"id": "a:1", "type": "task", "assign": "coach", "assigneeCoachIds": ["other"]},
        {"id": "b", "type": "task", "assign": "owner"},
        {"id": "c", "type": "task", "assign": ["other"]},
    ]
    start(platform, *tasks)
    assert {item["auto_key"]: item["owner_ids"] for item in platform.items()} == {
        "INACTIVE:c1:fx:a%3A1": ["coach", "other"],
        "INACTIVE:c1:fx:b": ["owner"],
        "INACTIVE:c1:fx:c": ["other"],
    }
    start(platform, {"id": "b", "type": "task", "name": "New"})
    assert (
        platform.item("INACTIVE:c1:fx:b")["title"],
        platform.item("INACTIVE:c1:fx:b")["owner_ids"],
    ) == ("New", ["coach"])


def test_a_run_keeps_its_version_and_a_deleted_trainee_gets_nothing(platform):
    platform.crowd(2)
    start(platform, PAUSE, HELLO, CALL)
    platform.change("clients", "c1", deleted_at=NOW)
    start(platform, {"id": "new", "type": "task"})
    platform.drain(ahead(2))
    assert platform.open_keys() == ["INACTIVE:c2:fx:call"]
    assert [message["client_id"] for message in platform.messages()] == ["c2"]


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda p: p.change("clients", "c1", last_seen_at=ahead(1)), "the rule no longer matches"),
        (lambda p: p.change("studios", "s1", deleted_at=NOW), "the trainee or studio was deleted"),
        (lambda p: p.configure("INACTIVE", enabled=False), "the automation was disabled"),
    ],
)
def test_a_run_is_cancelled_before_its_next_step(platform, change, note):
    platform.crowd(1)
    start(platform, PAUSE, CALL)
    change(platform)
    platform.drain(ahead(2))
    assert [(run["status"], run["note"]) for run in platform.runs()] == [("cancelled", note)]
    assert platform.items() == []


def test_a_run_cancelled_by_a_mistyped_threshold_resumes_where_it_was(platform):
    platform.crowd(1)
    nodes = (HELLO, {"id": "first", "type": "task"}, PAUSE, CALL)
    start(platform, *nodes)
    start(platform, *nodes, thresholdValue=70)
    platform.drain(ahead(2))
    assert (places(platform), platform.open_keys()) == ([("cancelled", "pause")], [])
    start(platform, *nodes)
    platform.drain(ahead(2))
    assert platform.open_keys() == ["INACTIVE:c1:fx:call", "INACTIVE:c1:fx:first"]
    assert len(platform.messages()) == 1


def test_a_second_lapse_starts_a_second_run(platform):
    platform.crowd(1)
    start(platform, CALL)
    platform.change("clients", "c1", last_seen_at=NOW)
    platform.sweep()
    platform.sweep(ahead(7))
    assert platform.statuses() == {"INACTIVE:c1:e2:fx:call": "OPEN", "INACTIVE:c1:fx:call": "DONE"}


def test_a_birthday_flow_outlives_the_birthday(platform):
    platform.add("clients", "c1", birth_date=date(1990, 6, 10))
    start(platform, {"id": "today", "type": "task"}, PAUSE, HELLO, CALL, type="MILESTONE")
    assert len(platform.drain(ahead(2))) == 1
    platform.sweep(ahead(3))
    assert platform.statuses() == {"MILESTONE:c1:fx:call": "OPEN", "MILESTONE:c1:fx:today": "DONE"}


def test_an_error_postpones_one_studios_runs_and_cancels_none(platform):
    platform.crowd(2, studios=2)
    platform.configure("INACTIVE", studioId="gym1", flow={"nodes": [PAUSE, CALL]})
    start(platform, PAUSE, CALL, studioId="gym2")
    platform.conn.execute(
        "ALTER TABLE spotter_private.items ADD CONSTRAINT fault CHECK (studio_id <> 'gym1')"
    )
    platform.drain(ahead(2))
    assert places(platform) == [("running", "pause"), ("completed", None)]
    platform.conn.execute("ALTER TABLE spotter_private.items DROP CONSTRAINT fault")
    platform.drain(ahead(2, minutes=5))
    assert len(platform.open_keys()) == 2


def test_a_studio_that_is_being_written_holds_up_no_other(platform, dsn, cli):
    platform.crowd(2, studios=2)
    platform.configure("INACTIVE", studioId="gym1", flow={"nodes": [PAUSE, CALL]})
    start(platform, PAUSE, CALL, studioId="gym2")
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('gym1')")
        worker = cli.start("worker", "--drain", "--now", ahead(2).isoformat())
        assert eventually(platform.open_keys) == ["INACTIVE:c2:fx:call"]
    assert worker.wait() == 0
    assert len(platform.open_keys()) == 2


def test_a_corrected_threshold_reopens_the_items_of_a_run_that_still_waits(platform):
    platform.crowd(1)
    seen = []
    for days in (7, 70, 7):
        start(platform, CALL, PAUSE, HELLO, thresholdValue=days)
        seen.append(platform.open_keys())
    assert seen == [["INACTIVE:c1:fx:call"], [], ["INACTIVE:c1:fx:call"]]


def test_no_messages_silences_a_run_that_it_resumes(platform):
    platform.crowd(1)
    start(platform, PAUSE, HELLO)
    platform.configure("INACTIVE", enabled=False)
    platform.drain(ahead(2))
    platform.configure("INACTIVE")
    assert platform.sweep(ahead(2), dry_run=True).total.runs == 1
    assert platform.sweep(ahead(2), no_messages=True).total.runs == 1
    assert (platform.drain(ahead(2)), places(platform)) == ([], [("completed", None)])


def test_a_flow_about_a_plan_that_has_ended_goes_on(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", status="EXPIRED", ends_at=ago(1))
    start(platform, PAUSE, CALL, type="PLAN_EXPIRED")
    platform.drain(ahead(2))
    assert places(platform) == [("completed", None)]
