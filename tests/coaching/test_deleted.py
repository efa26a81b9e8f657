"""Trainees and studios that are deleted, or whose rows are missing."""

from collections import Counter

import psycopg
import pytest

from tests.support.platform import NOW, ago, ahead

TELL = {"notify": True, "notifyBody": "Hello"}
FLOW = {"nodes": [{"id": "rest", "type": "wait", "value": 1}, {"id": "go", "type": "task"}]}
STASH = """CREATE TABLE stash AS SELECT * FROM spotter_source.clients WHERE id <> 'stays';
    DELETE FROM spotter_source.clients WHERE id <> 'stays'"""
RESTORE = "INSERT INTO spotter_source.clients SELECT * FROM stash"


@pytest.fixture
def busy(platform):
    """c1 has a swept item, a snoozed one, an event's, a manual one, a run and a message."""
    platform.add("clients", "stays")
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.add("technique_videos", "v1")
    platform.add("programs", workouts_per_week=3, updated_at=ago(20))
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.configure("FORM_FILLED", **TELL)
    platform.configure("NO_WORKOUT", flow=FLOW)
    platform.sweep()
    platform.act("snooze", "TECHNIQUE_VIDEO:v1", ahead(30))
    platform.spotter.form_filled(platform.conn, "s1", "r1")
    platform.spotter.add_item(platform.conn, "s1", "c1", "Call")
    assert live(platform) == (4, 1, 1)
    return platform


def live(platform):
    return (
        sum(item["status"] != "DONE" for item in platform.items()),
        sum(run["status"] == "running" for run in platform.runs()),
        sum(message["status"] == "pending" for message in platform.messages()),
    )


@pytest.mark.parametrize(("table", "id"), [("clients", "c1"), ("studios", "s1")])
def test_all_of_a_deleted_one_ends_at_the_next_sweep(busy, table, id):
    busy.change(table, id, deleted_at=NOW)
    assert busy.sweep(dry_run=True).total.closed == 4
    assert live(busy) == (4, 1, 1)
    assert busy.sweep().total.closed == 4
    assert live(busy) == (0, 0, 0)
    assert set(busy.resolutions().values()) == {"deleted"}


def test_client_changed_ends_it_all_too(busy):
    busy.change("clients", "c1", deleted_at=NOW)
    busy.spotter.client_changed(busy.conn, "s1", "c1")
    assert live(busy) == (0, 0, 0)


@pytest.mark.parametrize(("table", "id"), [("clients", "c1"), ("studios", "s1")])
def test_a_missing_row_counts_as_deleted_after_48_hours(busy, table, id):
    busy.remove(table, id)
    busy.sweep()
    busy.drain(ahead(hours=47))
    busy.sweep(ahead(hours=48, seconds=-1))
    assert live(busy)[0] >= 3 and live(busy)[1:] == (1, 1)
    busy.sweep(ahead(hours=48))
    assert live(busy) == (0, 0, 0)
    assert set(busy.resolutions().values()) == {"deleted"}


def test_a_row_that_came_back_has_48_hours_again_and_is_no_return(busy):
    busy.conn.execute(STASH)
    busy.spotter.client_changed(busy.conn, "s1", "c1")
    assert busy.item("INACTIVE:c1")["status"] == "DONE"
    busy.conn.execute(RESTORE)
    busy.sweep(ahead(hours=1))
    assert busy.item("INACTIVE:c1")["status"] == "OPEN"
    busy.remove("clients", "c1")
    busy.sweep(ahead(hours=2))
    busy.sweep(ahead(hours=49))
    assert live(busy) == (3, 1, 1)


def test_messages_and_flows_carry_on_after_a_slow_reload(platform):
    platform.add("clients", "stays")
    platform.crowd(100)
    for n in range(1, 51):
        platform.add("technique_videos", client_id=f"c{n}")
    platform.configure("INACTIVE", messageOldLapses=True, **TELL)
    platform.configure("TECHNIQUE_VIDEO", flow=FLOW)
    platform.sweep()
    platform.conn.execute(STASH)
    assert platform.drain(ahead(1)) == []
    platform.sweep(ahead(1))
    assert platform.drain(ahead(1, hours=1)) == []
    platform.conn.execute(RESTORE)
    platform.change("clients", "stays", last_seen_at=ahead(1))
    assert len(platform.drain(ahead(1, hours=2))) == 100
    assert Counter(run["status"] for run in platform.runs()) == {"completed": 50}


@pytest.mark.parametrize(("table", "id"), [("clients", "c1"), ("studios", "s1")])
@pytest.mark.parametrize(("hours", "raised"), [(47, True), (49, False)])
def test_an_event_waits_48_hours_for_a_missing_row(busy, table, id, hours, raised):
    busy.add("form_responses", "r2")
    busy.conn.execute(
        f"CREATE TABLE stash AS SELECT * FROM spotter_source.{table} WHERE id = '{id}'"
    )
    busy.remove(table, id)
    assert busy.spotter.form_filled(busy.conn, "s1", "r2").queued
    busy.drain(ahead(hours=hours))
    busy.conn.execute(f"INSERT INTO spotter_source.{table} TABLE stash")
    busy.drain(ahead(hours=hours, minutes=1))
    assert busy.task_statuses("form_filled") == ["succeeded"]
    assert ("FORM_FILLED:r2" in busy.open_keys()) == raised


def test_a_deletion_that_is_not_yet_committed_holds_up_nobody_else(platform, dsn):
    for id in ("c1", "c2"):
        platform.add("clients", id, last_seen_at=ago(10))
        platform.add("subscriptions", id, client_id=id)
        platform.configure("SUBSCRIPTION_ASSIGNED", flow=FLOW)
        platform.spotter.subscription_assigned(platform.conn, "s1", id)
    platform.configure("INACTIVE", messageOldLapses=True, **TELL)
    platform.sweep()
    with psycopg.connect(dsn) as host:
        host.execute("UPDATE spotter_source.clients SET deleted_at = now() WHERE id = 'c1'")
        platform.spotter.client_changed(host, "s1", "c1")
        assert [message.client_id for message in platform.drain(ahead(1))] == ["c2"]
        assert [run["status"] for run in platform.runs()] == ["running", "completed"]
